-- Specs run on Lua 5.4 and on LuaJIT, so they may use only what both have.
std = "min"
max_line_length = 120
read_globals = {
  "kernel", "test", "bench", "random", "variants", "types", "helpers", "include", "defines",
  table = { fields = { "unpack" } },
}
exclude_files = { "build/", "build-*/", ".*/", "templates/", "editor/" }

-- A case keeps each expectation on the line that it is about.
files["tests/cases"] = { max_line_length = false }

-- These scripts run in the interpreter, not in the tool.
files["tests/property"] = { std = "lua54" }
files["specs/scripts"] = { std = "lua54" }
