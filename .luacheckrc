-- Specs run on Lua 5.4 and on LuaJIT, so they may use only what both have.
std = "min"
max_line_length = 120
read_globals = { "kernel", "test", "variants", "types", "helpers", "include" }
exclude_files = { "build/", "build-*/", ".*/", "templates/" }

-- A case keeps each expectation on the line that it is about.
files["tests/cases"] = { max_line_length = false }
