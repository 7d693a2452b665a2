-- Puts contended updates of one protocol, in each memory and under each kind of control, between two of each kind of
-- barrier and collective. Whether such a kernel ends on a GPU depends on how ptxas lays it out, so each is a kernel of
-- its own. -D PROTOCOL=NAME picks the protocol.
local lib = require "lib"

local BLOCKS, THREADS = 3, 64

types [[
  typedef struct __align__(16) { double a, b; } pair;
  typedef struct { float a, b, c; } triple;
]]

-- `of` spells the element that stands for the count k, and `value` is what a test expects of it.
local function tripled(k) return { k, 2 * k, 3 * k } end
local protocols = {
  native = { trait = "atomic", type = "int", of = "(k)", value = function(k) return k end },
  cas = { trait = "atomic", type = "unsigned char", of = "(unsigned char)(k)", value = function(k) return k % 256 end },
  cas128 = { trait = "atomic", type = "pair", of = "pair{k, 2 * k}", value = function(k) return { k, 2 * k } end },
  lock = { trait = "atomic", type = "triple", of = "triple{k, 2 * k, 3 * k}", value = tripled },
  fields = { trait = "accumulate", type = "triple", of = "triple{k, 2 * k, 3 * k}", value = tripled },
}
local protocol = assert(protocols[defines.PROTOCOL or "lock"], "there is no such protocol")

-- The two updates differ, so that the compiler cannot merge the branches that hold them.
helpers("#define OF(k) " .. protocol.of .. [[

  #define ADD_ONE(e) total(e) += OF(1)
  #define ADD_TWO(e) total(e) -= OF(-2)
]])

local function everyone() return true end

-- `adds(t)` is what thread t adds to each of the two elements. `together(t, u)` says whether u is with t at the second
-- MEET, and `first` the same of the first, where that differs. `parts` says how threads come to be missing there.
local controls = {
  { name = "all", code = "MEET; ADD_ONE(0); MEET;", adds = function() return { 1, 0 } end },
  {
    name = "some",
    code = "MEET; if (t % 4) ADD_ONE(t % 2); MEET;",
    adds = function(t) return { t % 4 == 2 and 1 or 0, t % 2 } end,
  },
  {
    name = "branches",
    code = "MEET; if (t % 2) ADD_ONE(0); else ADD_TWO(0); MEET;",
    adds = function(t) return { 2 - t % 2, 0 } end,
  },
  {
    name = "loop",
    code = "MEET; for (int k = 0; k < t % 4; k++) ADD_ONE(k % 2); MEET;",
    adds = function(t) return { math.ceil(t % 4 / 2), math.floor(t % 4 / 2) } end,
  },
  {
    name = "switch",
    code = "MEET; switch (t % 4) { case 0: ADD_TWO(1); case 1: ADD_ONE(1); break; case 2: ADD_TWO(1); } MEET;",
    adds = function(t) return { 0, ({ 3, 1, 2, 0 })[t % 4 + 1] } end,
  },
  {
    name = "inside",
    code = "if (t % 2) { MEET; ADD_ONE(0); MEET; } else { MEET; ADD_TWO(0); MEET; }",
    adds = function(t) return { 2 - t % 2, 0 } end,
    together = function(t, u) return t % 2 == u % 2 end,
    parts = "branch",
  },
  {
    name = "leaving",
    code = "MEET; if (t % 4 == 3) { ADD_TWO(0); return; } ADD_ONE(0); MEET;",
    adds = function(t) return { t % 4 == 3 and 2 or 1, 0 } end,
    first = everyone,
    together = function(_, u) return u % 4 ~= 3 end,
    parts = "return",
  },
}

-- The sum of f over those of t's group that are together with it.
local function over(width, f)
  return function(t, together)
    return lib.group_sum(t, THREADS, function(u) return together(t, u) and f(u, t) end, width)
  end
end
local function one() return 1 end
local function up_to(u, t) return u <= t and 1 end
local function constant(k) return function() return k end end
local function across(t) return t % 16 < 8 and t + 8 or t - 8 end
local any_parting, returns = { branch = true, ["return"] = true }, { ["return"] = true }

-- Each adds `gives` to r, and `bears` lists the ways in which threads may be missing from it.
local meetings = {
  { name = "nothing", code = "r++", gives = constant(1), bears = any_parting },
  { name = "block_sync", code = "block_sync()", gives = constant(0), bears = returns },
  { name = "barrier_count", code = "r += __syncthreads_count(t % 4 == 0)", gives = constant(16), bears = returns },
  { name = "barrier_or", code = "r += !!__syncthreads_or(t == 40)", gives = constant(1), bears = returns },
  { name = "block_sum", code = "r += block_sum(1)", gives = over(THREADS, one) },
  { name = "block_scan", code = "r += block_scan(1)", gives = over(THREADS, up_to) },
  { name = "warp_sync", code = "warp_sync()", gives = constant(0), bears = any_parting },
  { name = "int_sum", code = "r += warp_sum(1)", gives = over(32, one), bears = any_parting },
  { name = "float_sum", code = "r += (int)warp_sum(1.0f)", gives = over(32, one), bears = any_parting },
  { name = "warp_scan", code = "r += warp_scan(1, 8)", gives = over(8, up_to), bears = any_parting },
  { name = "ballot", code = "r += __popc(warp_ballot(true))", gives = over(32, one), bears = any_parting },
  { name = "match", code = "r += __popc(warp_match(t / 8))", gives = over(8, one), bears = any_parting },
  { name = "shuffle", code = "r += warp_shuffle_xor(t, 8)", gives = across, bears = any_parting },
  { name = "raw_shuffle", code = "r += __shfl_xor_sync(0xffffffff, t, 8)", gives = across },
  { name = "reduction", code = "count++, r++", gives = constant(1), bears = any_parting, reduces = true },
  { name = "barrier_and_reduction", code = "count++, r++; block_sync()", gives = constant(1), bears = returns,
    reduces = true },
}

local total = protocol.trait .. " " .. protocol.type .. " total(2)"

-- The last thread of a block to finish copies its shared elements out, so that no barrier need follow the meeting.
local memories = {
  { name = "global", arg = total, before = "", after = "" },
  {
    name = "shared",
    arg = protocol.type .. " totals(" .. BLOCKS .. ", 2)",
    shared = { total, "atomic int done()" },
    before = "if (t < 2) total(t) = OF(0); if (t == 0) done() = 0; block_sync();",
    after = ([[
      __threadfence_block();
      if (atomic_add(done(), 1) == %d) {
        __threadfence_block();
        for (int e = 0; e < 2; e++) totals(blockIdx.x, e) = total(e);
      }
    ]]):format(THREADS - 1),
  },
}

local function body_of(memory, control, meeting)
  local finish = "out(blockIdx.x, t) = r;" .. memory.after
  local code = control.code:gsub("MEET", function() return meeting.code end)
  code = code:gsub("return;", function() return finish .. "return;" end)
  return "const int t = threadIdx.x; int r = 0;" .. memory.before .. code .. finish
end

local function expected(memory, control, meeting)
  local second = control.together or everyone
  local first = control.first or second
  local function meets_twice(t) return second(t, t) end
  local function totals(blocks)
    return lib.list(2, function(e)
      return protocol.value(blocks * lib.sum(THREADS, function(t) return control.adds(t)[e + 1] end))
    end)
  end
  local out = lib.list(THREADS, function(t)
    return meeting.gives(t, first) + (meets_twice(t) and meeting.gives(t, second) or 0)
  end)
  return {
    out = lib.list(BLOCKS, constant(out)),
    total = not memory.shared and totals(BLOCKS) or nil,
    totals = memory.shared and lib.list(BLOCKS, constant(totals(1))),
    count = meeting.reduces and BLOCKS * lib.sum(THREADS, function(t) return meets_twice(t) and 2 or 1 end),
  }
end

local function cross(memory, control, meeting)
  local name = table.concat({ memory.name, control.name, meeting.name }, "_")
  local args = { memory.arg, ("int out(%d, %d)"):format(BLOCKS, THREADS) }
  if meeting.reduces then table.insert(args, "reduce(sum) int count") end
  kernel(name) {
    args = args, shared = memory.shared, grid = { BLOCKS }, block = { THREADS },
    body = body_of(memory, control, meeting),
  }
  test(name) { kernel = name, expect = expected(memory, control, meeting) }
end

for _, memory in ipairs(memories) do
  for _, control in ipairs(controls) do
    for _, meeting in ipairs(meetings) do
      if not control.parts or (meeting.bears or {})[control.parts] then cross(memory, control, meeting) end
    end
  end
end
