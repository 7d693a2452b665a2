-- The differential test of the front end: random C gives the same values compiled directly and through warpwright.
local USAGE = [[
usage: lua5.4 differential.lua TOOL FOLDER FIRST_SEED SEEDS [KERNELS_PER_SEED]
CXX names the compiler. The files go in FOLDER, where those that fail stay.
]]

package.path = arg[0]:gsub("[^/]*$", "?.lua") .. ";" .. package.path
local dice = require "dice"
local random_c = require "random_c"
local trial = require "trial"

local INDICES = 16

-- It prints a line of values for each body.
local function program(bodies)
  local lines = { "#include <limits.h>\n#include <math.h>\n#include <stdint.h>\n#include <stdio.h>", random_c.helpers }
  table.insert(lines, "int main() {")
  for _, body in ipairs(bodies) do
    table.insert(
      lines,
      ('for (int i = 0; i < %d; i++) {\n%s\nprintf("%%u, ", sum);\n}\nputs("");'):format(INDICES, body)
    )
  end
  table.insert(lines, "}")
  return lines
end

local function spec(bodies, values)
  local lines, next_values = { "helpers [==[", random_c.helpers, "]==]" }, values:gmatch("[^\n]+")
  for number, body in ipairs(bodies) do
    table.insert(lines, ('kernel "k%d" { args = { "unsigned out(n)" }, range = "i < n", body = [==['):format(number))
    table.insert(lines, body .. "\nout(i) = sum;\n]==] }")
    table.insert(
      lines,
      ('test "k%d" { kernel = "k%d", expect = { out = { %s} } }'):format(number, number, next_values())
    )
  end
  return lines
end

trial.for_each_seed(USAGE, arg, function(run)
  dice.seed(run.seed)
  local bodies = {}
  for i = 1, run.kernels do
    bodies[i] = random_c.body()
  end
  local source = trial.write(run, "direct", program(bodies), "cpp")
  local executable = source:gsub("%.cpp$", "")
  local output, is_fine = trial.execute { os.getenv("CXX") or "c++", "-std=c++17", "-w", source, "-o", executable }
  if is_fine then
    output, is_fine = trial.execute { executable }
  end
  os.remove(executable)
  if not is_fine then return trial.fail(run, source, output) end
  local path = trial.write(run, "through", spec(bodies, output))
  output, is_fine = trial.execute { run.tool, "test", path }
  if not is_fine then return trial.fail(run, path, output) end
  os.remove(source)
  os.remove(path)
end)
