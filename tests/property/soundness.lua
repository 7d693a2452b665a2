-- The property test of the masks: random kernels must do through warpwright what lockstep.lua says that they do.
local USAGE = [[
usage: lua5.4 soundness.lua MODE TOOL FOLDER FIRST_SEED SEEDS [KERNELS_PER_SEED]
  values   each kernel gives the right values on the CPU, with proved masks and with --masks ballot
  claims   no value is proved uniform, and no mask or barrier safe, where the lockstep run saw otherwise; needs no
           compiler, and so tries many more kernels in the same time
  gpu      the same as `values`, on the GPU
  write    only writes the specs of `values`, for `warpwright test --gpu`
The specs go in FOLDER, where those that fail stay. With SHRINK=1 in the environment they are first cut down.
]]

package.path = arg[0]:gsub("[^/]*$", "?.lua") .. ";" .. package.path
local dice = require "dice"
local lockstep = require "lockstep"
local random_kernel = require "random_kernel"
local shrink = require "shrink"
local spec_text = require "spec_text"
local trial = require "trial"

local function kernels_of(seed, count)
  dice.seed(seed)
  local kernels = {}
  while #kernels < count do
    local kernel = random_kernel("k" .. #kernels + 1)
    if lockstep(kernel) then table.insert(kernels, kernel) end
  end
  return kernels
end

-- A check returns the spec that it wrote, and what is wrong with it, if anything. A spec that does not even build is
-- wrong too, but `is_unfit` tells shrinking that it has cut too much.

local function write(run, kernels)
  return trial.write(run, "values", spec_text(kernels, function() return {} end))
end

local function check_values(run, kernels, device)
  local spec = write(run, kernels)
  for _, flags in ipairs { { device }, { "--masks", "ballot", device } } do
    local output, has_passed = trial.execute { run.tool, "test", spec, table.unpack(flags) }
    local has_run = output:find(" failed on the ")
    if not has_passed then return spec, table.concat(flags, " ") .. "\n" .. output, not has_run end
  end
  return spec
end

local function check_on_gpu(run, kernels) return check_values(run, kernels, "--gpu") end

-- Each probe asks for the least that the run has shown to be false.
local function mask_probes(probe, value, launch)
  local lines, differs, parts = {}, probe.differs, probe.parts
  if differs <= launch.widest then lines[1] = ("warp_uniform(%s, %d); // trusted"):format(value, differs) end
  if differs == 64 and launch.is_grid then lines[1] = ("block_uniform(%s); // trusted"):format(value) end
  if parts <= launch.widest then table.insert(lines, ("warp_sync(%d); // ballot"):format(parts)) end
  return lines
end

local function barrier_probes(probe, _, launch)
  local lines = {}
  if probe.parts <= 64 and launch.is_grid then lines[1] = "block_sync(); // reported" end
  if probe.parts <= 32 and launch.knows_lanes then table.insert(lines, "__syncwarp(); // reported") end
  return lines
end

-- The set of "LINE trusted", "LINE ballot" and "LINE reported" in what `explain --json` printed.
local function verdicts(output)
  local seen = {}
  for line in output:gmatch(":(%d+):%d+: [ew]%a+: ") do
    seen[line .. " reported"] = true
  end
  for line, entry in output:gmatch('"line": *(%d+)([^\n]*)') do
    seen[line .. " " .. (entry:match('"mask": *"(%a+)"') or "trusted")] = true
  end
  return seen
end

local function check_claims(run, name, lines)
  local spec = trial.write(run, name, lines)
  local output = trial.execute { run.tool, "explain", "--json", spec }
  for number, message in output:gmatch(":(%d+):%d+: error: ([^\n]*)") do
    if not lines[tonumber(number)]:find("// reported") then
      return spec, ("line %s: %s"):format(number, message), true
    end
  end
  local seen = verdicts(output)
  for number, line in ipairs(lines) do
    local wanted = line:match("// (%a+)$")
    if wanted and not seen[number .. " " .. wanted] then
      return spec, ("line %d: an unsound claim: %s"):format(number, line:match("%S.*"))
    end
  end
  return spec
end

local function check_masks(run, kernels) return check_claims(run, "masks", spec_text(kernels, mask_probes)) end
local function check_barriers(run, kernels) return check_claims(run, "barriers", spec_text(kernels, barrier_probes)) end

local function cut_down(run, check, kernels)
  for _, kernel in ipairs(kernels) do
    local function still_fails()
      local is_whole, has_run = pcall(lockstep, kernel)
      if not (is_whole and has_run) then return false end
      local _, fault, is_unfit = check(run, { kernel })
      return fault and not is_unfit
    end
    if still_fails() then
      shrink(kernel, still_fails)
      lockstep(kernel)
      return { kernel }
    end
  end
  return kernels
end

local function checking(...)
  local checks = { ... }
  return function(run, kernels)
    for _, check in ipairs(checks) do
      local spec, fault = check(run, kernels)
      if fault and os.getenv("SHRINK") then
        spec, fault = check(run, cut_down(run, check, kernels))
      end
      if fault then return trial.fail(run, spec, fault) end
      os.remove(spec)
    end
  end
end

local MODES = {
  values = checking(check_values),
  claims = checking(check_masks, check_barriers),
  gpu = checking(check_on_gpu),
  write = write,
}
local mode = MODES[arg[1]]
trial.for_each_seed(
  USAGE,
  mode and { table.unpack(arg, 2) },
  function(run) mode(run, kernels_of(run.seed, run.kernels)) end
)
