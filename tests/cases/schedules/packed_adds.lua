-- Adds of floats that run along a loop over narrow elements, and so go to private copies in packs.
local twins = require "twins"

-- Teams of a few lanes and of a block, rows at every alignment, and a view too large for any copy.
local SHAPES = { { 3, 7 }, { 300, 24 }, { 70, 259 }, { 9, 4096 }, { 2, 60008 } }

local function summed(name, args, body, shapes)
  table.insert(args, 1, "const half a(n, m)")
  twins.case(name, shapes or SHAPES, { args = args, range = "r < n", body = body, whole = true })
end

summed("gradient", { "half out(n, m)", "accumulate float sums(m)" }, [[
  float most = 0;
  for (int c = 0; c < m; c++) most = fmaxf(most, a(r, c));
  for (int c = 0; c < m; c++) {
    out(r, c) = (float)a(r, c) - most;
    sums(c) += (float)a(r, c) * most;
  }
]])
-- code: gradient has sums_copies\(c_first\)\.add_packs\(batch, sums_addends\)

summed("shifted", { "uint8_t out(n, m)", "atomic float sums(3, m + 5)", "accumulate float squares(m)" }, [[
  for (int c = 1; c < m; c++) {
    const float value = a(r, c);
    out(r, c) = c;
    sums(2, c + 5) -= value;
    squares(c) += value * value;
  }
  sums(2, 6) += 1;
]])
-- code: shifted has sums_copies\(2, c_first \+ 5\)\.add_packs
-- code: shifted has squares_copies\(c_first\)\.add_packs

-- An add that some trips skip, that comes twice, or that runs across the copies, is made one by one.
local function singly(name, view, add)
  local body = "for (int c = 0; c < m; c++) { out(r, c) = a(r, c); " .. add .. " }"
  summed(name, { "half out(n, m)", view }, body, { { 5, 259 } })
end
singly("sometimes", "accumulate float sums(m)", "if (c + 9 < m) sums(c + 9) += 1;")
singly("twice", "accumulate float sums(m + 1)", "sums(c) += 1; sums(c + 1) += 2;")
singly("across", "layout_left accumulate float sums(m, 2)", "sums(c, 1) += (float)a(r, c);")
-- code: sometimes lacks add_packs
-- code: twice lacks add_packs
-- code: across lacks add_packs

-- There a thread takes one index, and a batch of one has no loop.
-- code: twice has if \(batch\.has\(0\)\) \{
-- code: twice lacks item < 1;
