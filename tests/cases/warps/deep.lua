-- Deep nests and long chains of helpers keep their proofs. With -D SIZE=N, this shows how the time to analyse grows.
local size = tonumber(defines.SIZE) or 60

local function repeated(text)
  local lines = {}
  for level = 1, size do lines[level] = text:gsub("#", level):gsub("@", level - 1) end
  return table.concat(lines, "\n")
end

local function nest(name, opening, innermost)
  kernel(name) {
    args = { "const int x(n)", "int out(256)" },
    grid = { "1" }, block = { 256 },
    body = "const int t = threadIdx.x; int r = 0;\n" .. repeated(opening) .. innermost .. ("}"):rep(size) .. "out(t) = r;",
  }
end

nest("branches", "if (x(# + t / 32)) { r += t;", [[
  r += warp_sum(1); // expect: full
]])
nest("loops", "for (int k# = t / 32; k# < n; k#++) { if (x(k#)) continue;", [[
  r += t + warp_sum(2); // expect: full
]])
nest("loops_left_by_break", "for (int k# = 0;; k#++) { if (x(k#)) break;", [[
  r += t + warp_sum(3); // expect: full
]])
nest("divergent_loops", "for (int k# = t; k# < n; k# += 256) { const int v# = r; if (x(k#)) break; r += v#;", [[
  r += warp_sum(4); // expect: not-full
]])

-- Inlined, the last of these would hold 2^size calls.
helpers [[
  int link0(int a, int *total) { return warp_sum(a); } // expect: full
]]
helpers(repeated [[
  int link#(int a, int *total) {
    for (int k = 0; k < a; k++) *total += link@(k + #, total) * threadIdx.x;
    return link@(a / 2, total);
  }]])
kernel "chain" {
  args = { "int n", "int out(256)" },
  grid = { "1" }, block = { 256 },
  body = ("int r = 0; link%d(n, &r); out(threadIdx.x) = r;"):format(size),
}
