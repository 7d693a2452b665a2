-- Six atoms in two groups for the tests of nonbonded.lua: their list, which has a batch of every kind, and their forces
-- and energies from the definition.
local ewald = require "lib.ewald"
local tabulate = require "lib.tabulate"

local BOX, CUTOFF, EPSFAC, EWALD_SHIFT = 3, 1, 139, 1e-3
local J_ATOM, J_HALF_WEIGHT = 64, 32
local NO_SHIFT, BACK_ONE_BOX, FAR_AWAY = 0, 1, 2

---@class PairShape
---@field group integer
---@field cluster integer
---@field j_size integer
---@field words integer

---@param shape PairShape
---@return table<integer, table> atoms by slot, from 0; the other slots are padding
local function place_atoms(shape)
  return {
    [0] = { x = { 0.3, 0.5, 0.5 }, q = -0.8, lj = { 0.05, 0.0016 } },
    [1] = { x = { 0.3, 0.6, 0.5 }, q = 0.4, lj = { 0, 0 } },
    [shape.cluster] = { x = { 0.4, 0.2, 0.9 }, q = 0.7, lj = { 0.03, 0.001 } },
    [shape.group] = { x = { 0.6, 0.5, 0.4 }, q = -0.5, lj = { 0.04, 0.002 } },
    [shape.group + 4] = { x = { 0.9, 0.9, 0.4 }, q = 0.3, lj = { 0.06, 0.003 } },
    [shape.group + 8] = { x = { 2.55, 0.5, 0.5 }, q = 1, lj = { 0, 0 } },
  }
end

---@param i integer
---@param j integer
---@return boolean
local function is_excluded(i, j) return i == j or i + j == 1 end

---@param atoms table<integer, table>
---@param slots integer
---@param beta number
---@return table
local function all_pairs(atoms, slots, beta)
  local force, energies = tabulate({ slots, 4 }, function() return 0 end), { 0, 0 }
  for i, a in pairs(atoms) do
    for j, b in pairs(atoms) do
      local d = { (a.x[1] - b.x[1] + BOX / 2) % BOX - BOX / 2, a.x[2] - b.x[2], a.x[3] - b.x[3] }
      local r2, qq = d[1] ^ 2 + d[2] ^ 2 + d[3] ^ 2, EPSFAC * a.q * b.q
      if r2 < CUTOFF ^ 2 then
        local over_r = -qq * beta ^ 3 * ewald.force(beta ^ 2 * r2)
        energies[2] = energies[2] - qq * beta * ewald.potential(beta ^ 2 * r2) / 2
        if not is_excluded(i, j) then
          local c6, c12 = a.lj[1] * b.lj[1], a.lj[2] * b.lj[2]
          over_r = over_r + qq / r2 ^ 1.5 + 12 * c12 / r2 ^ 7 - 6 * c6 / r2 ^ 4
          energies[1] = energies[1] + (c12 * (r2 ^ -6 - CUTOFF ^ -12) - c6 * (r2 ^ -3 - CUTOFF ^ -6)) / 2
          energies[2] = energies[2] + qq * (r2 ^ -0.5 - EWALD_SHIFT) / 2
        end
        for axis = 1, 3 do force[i + 1][axis] = force[i + 1][axis] + over_r * d[axis] end
      end
    end
  end
  return { force = force, energies = energies }
end

---@param shape PairShape
---@param group integer
---@param words integer[]
---@return integer[]
local function exclusions_of(shape, group, words)
  return tabulate({ 32 }, function(lane)
    local bits = 0
    for bit = 31, 0, -1 do
      local i, word = bit, words[lane + 1]
      if shape.j_size > 1 then i, word = bit % 8 * 8 + math.floor(lane / 4), words[math.floor(bit / 8) + 1] end
      local j = math.floor(word / J_ATOM) + lane % shape.j_size
      bits = 2 * bits + (i < shape.group and is_excluded(group * shape.group + i, j) and 1 or 0)
    end
    return bits
  end)
end

---@param shape PairShape
---@param given table gets the views of the list
local function add_list(shape, given)
  local second, is_gathered = shape.group, shape.j_size == 1
  given.words, given.pairs = {}, {}
  local function add_batch(slots, flags)
    local words, pairs = {}, 0
    for k = shape.words, 1, -1 do
      words[k] = slots[k] and slots[k] * J_ATOM + flags or FAR_AWAY
      pairs = is_gathered and 3 or 256 * pairs + (slots[k] and 3 or 0)
    end
    table.insert(given.words, words)
    table.insert(given.pairs, pairs)
    return words
  end
  local own = add_batch({ 0, shape.cluster, is_gathered and 1 or nil }, J_HALF_WEIGHT + NO_SHIFT)
  add_batch({ second, not is_gathered and second + 4 or nil }, NO_SHIFT)
  if is_gathered then add_batch({ second + 4 }, NO_SHIFT) end
  add_batch({ second + 8 }, BACK_ONE_BOX)
  local split = #given.words
  local other = add_batch({ second, second + 4, second + 8 }, J_HALF_WEIGHT + NO_SHIFT)
  given.exclusions = { exclusions_of(shape, 0, own), exclusions_of(shape, 1, other) }
  given.items = {
    { { 1, 2, split - 1, split }, 0, 0, 0 },
    { { split + 1, split + 1, split + 1, split + 1 }, split, 1, 1 },
  }
end

---@param shape PairShape
---@param beta number
---@return table given
---@return table expect
return function(shape, beta)
  local atoms, slots = place_atoms(shape), 2 * shape.group
  local function atom(slot) return atoms[slot] or { x = { 0, 1e6 * slot, 0 }, q = 0, lj = { 0, 0 } } end
  local shift_x = { [BACK_ONE_BOX] = -BOX, [FAR_AWAY] = -1e6 }
  local given = {
    beta = beta, cutoff = CUTOFF, epsfac = EPSFAC, ewald_shift = EWALD_SHIFT,
    prune_radius = shape.j_size > 1 and 0 or nil,
    xq = tabulate({ slots, 4 }, function(slot, k) return atom(slot).x[k + 1] or atom(slot).q end),
    lj = tabulate({ slots }, function(slot) return atom(slot).lj end),
    shifts = tabulate({ 32 }, function(s) return { shift_x[s] or 0, 0, 0, 0 } end),
  }
  add_list(shape, given)
  return given, all_pairs(atoms, slots, beta)
end
