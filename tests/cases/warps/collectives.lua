-- Every collective, for each type, under each form of mask and in blocks of any size.
local lib = require "lib"

local function value(t) return (t * 37 + 11) % 53 end
local function is_in(t) return value(t) % 4 > 0 end

local function fold(first, last, present, f)
  local result
  for u = first, last do
    if present(u) then result = result and f(result, value(u)) or value(u) end
  end
  return result
end
local function add(a, b) return a + b end

-- The sum, least, greatest and running sum over t's group, which ends before `count`.
local function results(t, count, width, present)
  if not present(t) then return { 0, 0, 0, 0 } end
  local first = t - t % width
  local last = math.min(first + width, count) - 1
  return { fold(first, last, present, add), fold(first, last, present, math.min), fold(first, last, present, math.max),
    fold(first, t, present, add) }
end
local function everyone() return true end

-- IN makes a value of the type in which both words of 64 bits matter, and OUT gets the number back.
local carriers = {
  { "int", "(-(v))", "(-(v))", is_reversed = true },
  { "unsigned", "(v)", "(v)" },
  { "int64_t", "((v) * 0x100000001ll)", "((v) / 0x100000001ll)" },
  { "uint64_t", "((v) * 0x100000001ull)", "((v) / 0x100000001ull)" },
  { "float", "((v) * 0.5f)", "((v) * 2)" },
  { "double", "((v) * (1 + 0x1p-30))", "((v) / (1 + 0x1p-30))" },
  { "float3", "make_float3(1, 2, v)", "(v).z" },
  { "double2", "make_double2(v, -1)", "(v).x" },
  { "int4", "make_int4(0, 1, 2, v)", "(v).w" },
}

for _, carrier in ipairs(carriers) do
  local type = carrier[1]
  local least, most = "min", "max"
  if carrier.is_reversed then least, most = most, least end
  local function four(scope, row, width)
    local lines = {}
    for k, name in ipairs { "sum", least, most, "scan" } do
      lines[k] = ("out(%d, t, %d) = OUT(%s_%s(mine%s));"):format(row, k - 1, scope, name, width or "")
    end
    return "{" .. table.concat(lines, "\n") .. "}\n"
  end
  kernel("of_" .. type) {
    args = { "const int x(75)", "int out(5, 75, 4)" },
    grid = { "1" }, block = { 5, 15 },
    body = ("#define IN(v) %s\n#define OUT(v) %s\n"):format(carrier[2], carrier[3])
      .. "const int t = threadIdx.y * 5 + threadIdx.x; const " .. type .. " mine = IN(x(t));\n"
      .. four("block", 0) .. four("warp", 1) .. four("warp", 2, ", 4")
      .. "if (x(t) % 4 == 0) return;\n" .. four("warp", 3) .. four("warp", 4, ", 8"),
  }
  local rows = { { 128, everyone }, { 32, everyone }, { 4, everyone }, { 32, is_in }, { 8, is_in } }
  test(type) {
    kernel = "of_" .. type,
    given = { x = lib.list(75, value) },
    expect = { out = lib.matrix(5, 75, function(row, t) return results(t, 75, rows[row + 1][1], rows[row + 1][2]) end) },
  }
end

for _, threads in ipairs { 1, 31, 32, 33, 288, 512, 1000, 1024 } do
  kernel("block_of_" .. threads) {
    args = { "const int x(n)", "int out(n, 4)" },
    grid = { "1" }, block = { threads },
    body = [[
      const int t = threadIdx.x;
      out(t, 0) = block_sum(x(t)), out(t, 1) = block_min(x(t)), out(t, 2) = block_max((float)x(t));
      out(t, 3) = block_scan(x(t));
    ]],
  }
  local whole, running = results(0, threads, 1024, everyone), 0
  test("a block of " .. threads) {
    kernel = "block_of_" .. threads,
    given = { x = lib.list(threads, value) },
    expect = {
      out = lib.list(threads, function(t)
        running = running + value(t)
        return { whole[1], whole[2], whole[3], running }
      end),
    },
  }
end

kernel "votes" {
  args = { "unsigned out(n, 6)" },
  range = "i < n",
  body = [[
    if (i % 8 == 7) return;
    out(i, 0) = warp_ballot(i % 2), out(i, 1) = warp_ballot(i % 2, 4);
    out(i, 2) = warp_any(i == 9, 8), out(i, 3) = warp_all(i != 33);
    out(i, 4) = warp_match((int64_t)(i / 3) << 40), out(i, 5) = warp_match(make_float3(1, 2, i % 2), 8);
  ]],
}
local function bits(i, width, chosen)
  return lib.group_sum(i, 45, function(u) return u % 8 < 7 and chosen(u) and 2 ^ (u % 32) end, width)
end
local function is_odd(u) return u % 2 == 1 end
test "bits stand at their lanes' places in the warp" {
  kernel = "votes",
  expect = {
    out = lib.list(45, function(i)
      if i % 8 == 7 then return { 0, 0, 0, 0, 0, 0 } end
      return { bits(i, 32, is_odd), bits(i, 4, is_odd), math.floor(i / 8) == 1 and 1 or 0, i < 32 and 1 or 0,
        bits(i, 32, function(u) return math.floor(u / 3) == math.floor(i / 3) end),
        bits(i, 8, function(u) return u % 2 == i % 2 end) }
    end),
  },
}

types [[ typedef struct { char tag; double weight; short ends[3]; } parcel; ]]
kernel "shuffles" {
  args = { "int out(32, 6)" },
  grid = { "1" }, block = { 32 },
  body = [[
    const int t = threadIdx.x;
    out(t, 0) = warp_shuffle((char)t, 11, 8);
    out(t, 1) = warp_shuffle_up((int64_t)t << 33, 3, 16) >> 33;
    out(t, 2) = warp_shuffle_down(make_float3(0, 0, t), 5).z;
    const parcel mine = {1, t * 0.5, {0, 0, (short)t}}, theirs = warp_shuffle_xor(mine, 6);
    out(t, 3) = theirs.weight * 2 + theirs.ends[2];
    out(t, 4) = (int)(float)warp_shuffle((half)(float)t, 31 - t);
    if (t % 2) out(t, 5) = warp_shuffle_down(t, 2);
  ]],
}
test "past the end of its group a lane gets its own value" {
  kernel = "shuffles",
  expect = {
    out = lib.list(32, function(t)
      local partner = t - t % 8 + 6 - (t % 8 - t % 2) + t % 2
      return { t - t % 8 + 3, t % 16 < 3 and t or t - 3, t < 27 and t + 5 or t, 2 * partner, 31 - t,
        t % 2 * (t < 30 and t + 2 or t) }
    end),
  },
}

kernel "aggregated" {
  args = { "const int key(n)", "atomic int count(3)", "int leaders(n)" },
  range = "i < n",
  body = [[
    if (key(i) < 0) return;
    const unsigned peers = warp_match(key(i));
    if (warp_lane() == __ffs(peers) - 1) count(key(i)) += __popc(peers);
    leaders(i) = warp_shuffle(i, __ffs(peers) - 1) + warp_shuffle(0, 31 - __clz(peers));
  ]],
}
test "a lane that a vote picks is there to be read" {
  kernel = "aggregated",
  given = { key = { -1, 2, 0, 2, -1, 0, 2 } },
  expect = { count = { 2, 0, 3 }, leaders = { 0, 1, 2, 1, 0, 2, 1 } },
}
