-- Random shapes of a launch, and where the language says that each thread of one lies.
--
-- A launch has `fields` for the spec, `scalars` for its test, and `threads`, each with its `block`, `warp` and `lane`.
-- `id` is C for a thread's place in that list. `indices` tell threads apart, and `uniforms` are the same in a block.
-- A launch with a `multiplier` has an index whose product with that passes 2^31 or 2^32 among its threads.
-- `width` is that of a collective that names none, and `widest` the most that one may span.
local dice = require "dice"
local types = require "c_types"

local function given(text, type, of) return { kind = "given", text = text, type = type, of = of } end

local function field(text, type, name)
  return given(text, type, function(thread) return thread[name] end)
end

local function fixed(text, type, value)
  return given(text, type, function() return value end)
end

local BLOCKS = {
  { 32, 1, 1 }, { 64, 1, 1 }, { 64, 1, 1 }, { 96, 1, 1 }, { 128, 1, 1 }, { 32, 3, 1 }, { 64, 2, 1 }, { 8, 8, 2 },
  { 16, 4, 1 }, { 4, 8, 3 }, { 1, 1, 1 }, { 7, 1, 1 }, { 33, 1, 1 }, { 40, 1, 1 }, { 48, 2, 1 }, { 24, 4, 1 },
  { 5, 7, 2 }, { 12, 3, 2 }, { 2, 17, 1 }, { 1, 64, 1 }, { 80, 1, 1 },
}

local function grid()
  local x, y, z = table.unpack(dice.pick(BLOCKS))
  local size = x * y * z
  local blocks = size > 64 and dice.between(1, 2) or dice.between(1, 3)
  local threads = {}
  for id = 0, blocks * size - 1 do
    local block, rank = id // size, id % size
    threads[id + 1] = {
      id = id, block = block, warp = block * 32 + rank // 32, lane = rank % 32,
      rank = rank, x = rank % x, y = rank // x % y, z = rank // (x * y),
    }
  end
  local rank = size == x and "threadIdx.x" or "(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z))"
  local id = ("(blockIdx.x * %d + %s)"):format(size, rank)
  local unsigned, int = types.unsigned, types.int
  return {
    fields = ('grid = { "%s" }, block = { %d, %d, %d }'):format(dice.pick { blocks, "last" }, x, y, z),
    scalars = { last = blocks }, threads = threads, id = id, is_grid = true, block_size = size,
    width = 32, widest = 32, knows_lanes = true,
    indices = {
      field("threadIdx.x", unsigned, "x"), field("(int)threadIdx.x", int, "x"), field(rank, unsigned, "rank"),
      field("(int)" .. rank, int, "rank"), field(id, unsigned, "id"), field("(int)" .. id, int, "id"),
      field("warp_lane()", int, "lane"),
    },
    uniforms = { field("blockIdx.x", unsigned, "block"), fixed("gridDim.x", unsigned, blocks) },
    coarse = { field("threadIdx.y", unsigned, "y"), field("threadIdx.z", unsigned, "z") },
  }
end

local function with_lanes(launch, lanes)
  launch.width = lanes or 32
  launch.uniforms = { fixed("last", launch.bound_type or types.int, launch.scalars.last) }
  if not lanes then return launch end
  launch.fields = launch.fields .. (', lanes = "lane < %d"'):format(lanes)
  launch.id = ("(%s * %d + lane)"):format(launch.id, lanes)
  launch.coarse = { table.unpack(launch.indices) }
  table.insert(launch.indices, given("lane", types.int, function(thread) return thread.id % lanes end))
  return launch
end

-- Returns where a range of `count` indices starts, the type of its index, and perhaps a multiplier.
local function first_index(count)
  local before_edge = dice.chance(50) and dice.between(0, count) or dice.between(0, count // 32) * 32
  local multiplier = dice.pick { 3, 12, 96, 1000, 40503, 65535 }
  local edge = dice.pick { 1 << 31, 1 << 32, 1 << 32 }
  local first = dice.one_of {
    { 10, function() return { dice.pick { 0, 0, 0, 0, 1, 32, -5, -64 }, types.int } end },
    { 6, function() return { edge // multiplier - before_edge, types.int, multiplier } end },
    { 1, function() return { (1 << 31) - 1 - count & -dice.pick { 1, 32 }, types.int } end },
    { 1, function() return { 32 - (1 << 31), types.int } end },
    { 2, function() return { edge - before_edge, types.long } end },
  }
  return table.unpack(first)
end

local function line()
  local lanes = dice.chance(50) and 1 << dice.between(0, 5) or nil
  local each = lanes or 1
  local multiple = dice.pick { 1, 1, 1, 2, 8, 32 }
  local count = dice.between(1, math.max(1, 150 // (each * multiple))) * multiple
  if count * each > 300 then count, multiple = 300 // each, 1 end
  local first, type, multiplier = first_index(count)
  local size = dice.chance(30) and dice.pick { 32, 64, 96, 48, 40 } or nil
  if size and size % each ~= 0 then size = nil end
  local threads = {}
  for id = 0, count * each - 1 do
    local block, rank = id // (size or 32), id % (size or 32)
    threads[id + 1] = { id = id, block = block, warp = block * 32 + rank // 32, lane = rank % 32 }
    threads[id + 1].i = first + id // each
  end
  local fields = ('range = "%s <= i < last"'):format(dice.chance(25) and "first" or first)
  if type == types.long then fields = fields .. ', index = "int64"' end
  if size then fields = fields .. (", block = { %d }"):format(size) end
  if (first + count) % multiple == 0 then fields = fields .. (', requires = { "last %% %d == 0" }'):format(multiple) end
  return with_lanes({
    fields = fields, scalars = { first = first, last = first + count }, threads = threads, id = "(i - first)",
    widest = 32, knows_lanes = true, coarse = {}, bound_type = type, multiplier = multiplier,
    indices = { field("i", type, "i"), field("i", type, "i"), field("warp_lane()", types.int, "lane") },
  }, lanes)
end

-- Only the lanes of one index are known to be neighbours, so each index stands for a warp of its own.
local function box()
  local lanes = 1 << dice.between(1, 5)
  local first, planes, rows = dice.pick { 0, 0, 1, 3 }, dice.chance(30) and 2 or 1, dice.between(1, 3)
  local columns = dice.between(1, math.max(2, 160 // (lanes * rows * planes)))
  local threads = {}
  for id = 0, planes * rows * columns * lanes - 1 do
    local index = id // lanes
    threads[id + 1] = {
      id = id, block = index, warp = index, lane = id % lanes,
      i = first + index % columns, j = index // columns % rows, plane = index // (columns * rows),
    }
  end
  local plane = planes > 1 and ("plane * %d + "):format(rows) or ""
  return with_lanes({
    fields = ('range = { %s"j < %d", "first <= i < last" }'):format(planes > 1 and '"plane < 2", ' or "", rows),
    scalars = { first = first, last = first + columns }, threads = threads, widest = lanes,
    id = ("((%sj) * %d + i - first)"):format(plane, columns),
    indices = { field("i", types.int, "i"), field("j", types.int, "j") },
  }, lanes)
end

return function() return dice.one_of { { 5, grid }, { 4, line }, { 1, box } } end
