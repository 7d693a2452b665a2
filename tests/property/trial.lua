-- What the property tests share: their arguments, their files, and running the tool.
local trial = {}

-- Returns all that the command printed, and whether it succeeded.
function trial.execute(words)
  local quoted = {}
  for i, word in ipairs(words) do
    quoted[i] = "'" .. word:gsub("'", [['\'']]) .. "'"
  end
  local pipe = assert(io.popen(table.concat(quoted, " ") .. " 2>&1"))
  local output = pipe:read("a")
  return output, pipe:close() == true
end

-- Returns the file's path.
function trial.write(run, name, lines, suffix)
  local path = ("%s/%s_%d.%s"):format(run.folder, name, run.seed, suffix or "lua")
  local file = assert(io.open(path, "w"))
  assert(file:write(table.concat(lines, "\n"), "\n"))
  assert(file:close())
  return path
end

-- Warnings, and the lines that they quote, are many and expected.
function trial.fail(run, path, output)
  run.failures = run.failures + 1
  print("FAILED " .. path)
  local quoted = "[^\n]*\n[^\n]*\n *%^\n"
  print((output:gsub("%S*: warning: " .. quoted, ""):gsub("%S*: note: " .. quoted, "")))
  io.stdout:flush()
end

-- `arguments` are TOOL FOLDER FIRST_SEED SEEDS [KERNELS_PER_SEED]. Ends the program.
function trial.for_each_seed(usage, arguments, try)
  local tool, folder, first, seeds, kernels = table.unpack(arguments or {})
  first, seeds, kernels = math.tointeger(first), math.tointeger(seeds), math.tointeger(kernels or 20)
  if not (first and seeds and kernels) then
    io.stderr:write(usage)
    os.exit(2)
  end
  local run = { tool = tool, folder = folder, kernels = kernels, failures = 0 }
  trial.execute { "mkdir", "-p", folder }
  for seed = first, first + seeds - 1 do
    run.seed = seed
    try(run)
  end
  print(("%d kernels, %d failures"):format(seeds * kernels, run.failures))
  os.exit(run.failures == 0)
end

return trial
