-- The smooth part of the Ewald sum in double precision, as functions of r^2 with lengths in units of 1/beta.
-- scripts/fit_ewald.lua approximates them, and the tests of nonbonded.lua take their answers from them.

---The sum over n of (2 r2)^n / (first (first + 2) ... (first + 2 n)), times 2 exp(-r2) / sqrt(pi). All of its terms are
---positive, so no digits cancel at any distance.
---@param r2 number
---@param first integer
---@return number
local function series(r2, first)
  local term, sum, divisor = 1 / first, 0, first
  while sum + term > sum do
    sum, divisor = sum + term, divisor + 2
    term = term * 2 * r2 / divisor
  end
  return sum * 2 * math.exp(-r2) / math.sqrt(math.pi)
end

local ewald = {}

---erf(r) / r
---@param r2 number
---@return number
function ewald.potential(r2) return series(r2, 1) end

---The force of that potential, divided by r.
---@param r2 number
---@return number
function ewald.force(r2) return 2 * series(r2, 3) end

return ewald
