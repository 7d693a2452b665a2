-- Fits the two rational functions of nonbonded.lua, and prints lib/ewald_fit.lua. In specs/, run
--   lua scripts/fit_ewald.lua > lib/ewald_fit.lua
--
-- Each is constant + above(r2) / below(r2), where the highest coefficient of `below` is 1. Multiplying by `below` makes
-- the fit linear, and dividing each equation by the previous round's `below` undoes the bias that this brings.
local ewald = require "lib.ewald"

local REACH = 3.5 -- the greatest beta * cut-off; erfc is 7e-7 there
local SAMPLES, ROUNDS = 500, 100

---@param a number[]
---@param b number[]
---@return number
local function dot(a, b)
  local sum = 0
  for i = 1, #a do sum = sum + a[i] * b[i] end
  return sum
end

---The combination of `columns` that comes nearest to `target`, by modified Gram-Schmidt. Overwrites both.
---@param columns number[][]
---@param target number[]
---@return number[]
local function least_squares(columns, target)
  local count, shares = #columns, {}
  columns[count + 1] = target
  for k = 1, count do
    shares[k] = {}
    for later = k + 1, count + 1 do
      local share = dot(columns[k], columns[later]) / dot(columns[k], columns[k])
      for i = 1, #target do columns[later][i] = columns[later][i] - share * columns[k][i] end
      shares[k][later] = share
    end
  end
  local solution = {}
  for k = count, 1, -1 do
    solution[k] = shares[k][count + 1]
    for later = k + 1, count do solution[k] = solution[k] - shares[k][later] * solution[later] end
  end
  return solution
end

---@param coefficients number[] the lowest power first
---@param x number
---@return number
local function polynomial(coefficients, x)
  local sum = 0
  for k = #coefficients, 1, -1 do sum = sum * x + coefficients[k] end
  return sum
end

---@class Fit
---@field constant number
---@field above number[]
---@field below number[]

---@class Problem
---@field exact fun(r2: number): number
---@field weight fun(r2: number): number what an error there costs
---@field above integer the degree of the numerator
---@field below integer that of the denominator
---@field has_constant boolean

---@param i integer
---@return number r2
local function sample(i) return (REACH * (i - 1) / (SAMPLES - 1)) ^ 2 end

---@param problem Problem
---@param last Fit
---@return Fit
local function refit(problem, last)
  local columns, target = {}, {}
  for i = 1, SAMPLES do
    local r2, row = sample(i), {}
    local rest, below = problem.exact(r2) - last.constant, polynomial(last.below, r2)
    for power = 0, problem.above do row[#row + 1] = r2 ^ power end
    for power = 0, problem.below - 1 do row[#row + 1] = -rest * r2 ^ power end
    if problem.has_constant then row[#row + 1] = below end
    local scale = problem.weight(r2) / below
    for k, entry in ipairs(row) do
      columns[k] = columns[k] or {}
      columns[k][i] = scale * entry
    end
    target[i] = scale * rest * r2 ^ problem.below
  end
  local solution = least_squares(columns, target)
  local fit = { constant = last.constant + (problem.has_constant and solution[#solution] or 0), above = {}, below = {} }
  for k = 1, problem.above + 1 do fit.above[k] = solution[k] end
  for k = 1, problem.below do fit.below[k] = solution[problem.above + 1 + k] end
  fit.below[problem.below + 1] = 1
  return fit
end

---@param problem Problem
---@return Fit
---@return number greatest_error
local function solve(problem)
  local fit = { constant = 0, above = {}, below = {} }
  for k = 1, problem.below + 1 do fit.below[k] = 1 end
  for _ = 1, ROUNDS do fit = refit(problem, fit) end
  for _, coefficient in ipairs(fit.below) do assert(coefficient > 0, "the denominator may have a root") end
  local worst = 0
  for i = 1, SAMPLES do
    local r2 = sample(i)
    local fitted = fit.constant + polynomial(fit.above, r2) / polynomial(fit.below, r2)
    worst = math.max(worst, math.abs(fitted - problem.exact(r2)))
  end
  return fit, worst / problem.exact(0)
end

---C for `factor` times the polynomial in r2 / scale^2, one step of Horner's rule to a line.
---@param name string
---@param coefficients number[]
---@param factor number
---@param scale number
local function print_polynomial(name, coefficients, factor, scale)
  local function term(k) return ("%.8ef"):format(coefficients[k] * factor / scale ^ (2 * k - 2)) end
  print(("    float %s = %s;"):format(name, term(#coefficients)))
  for k = #coefficients - 1, 1, -1 do
    print((("    %s = %s * r2 + %s;"):format(name, name, term(k)):gsub("%+ %-", "- ")))
  end
end

---@param name string
---@param fit Fit
---@param greatest_error number
---@param scale number lengths are multiplied by it
---@param power integer the function goes as 1 / length^power
local function print_helper(name, fit, greatest_error, scale, power)
  local monic = scale ^ (2 * #fit.below - 2)
  print(("\n  // Before rounding, the error is at most %.0e of the value at 0."):format(greatest_error))
  print(("  float %s(float r2) {"):format(name))
  print_polynomial("above", fit.above, monic / scale ^ power, scale)
  print_polynomial("below", fit.below, monic, scale)
  local constant = fit.constant == 0 and "" or (" + %.8ef"):format(fit.constant / scale ^ power)
  print("    return above / below" .. constant .. ";\n  }")
end

-- An error in the force counts r times, and the number of pairs grows as r^2. The 0.5 keeps excluded pairs in play.
local force, force_error = solve {
  exact = ewald.force, weight = function(r2) return 0.5 + r2 end, above = 2, below = 4, has_constant = true,
}
local potential, potential_error = solve {
  exact = ewald.potential, weight = function() return 1 end, above = 4, below = 5, has_constant = false,
}
-- In this unit of length the force's numerator starts with 1 as well, which saves an instruction for each pair.
local scale = 1 / force.above[#force.above]

print("-- Written by scripts/fit_ewald.lua: the functions of ewald.lua, for lengths multiplied by beta * EWALD_SCALE.")
print("-- They hold where beta * r is at most EWALD_REACH.")
print(("helpers [[\n  #define EWALD_REACH %gf\n  #define EWALD_SCALE %.8ef"):format(REACH, scale))
print_helper("smooth_force", force, force_error, scale, 3)
print_helper("smooth_potential", potential, potential_error, scale, 1)
print("]]")
