#!/usr/bin/env bash
# Endless loops and runaway memory end with a message, within 10 s and 1 GB.
source "$(dirname "$0")/../support/specs.sh"

refuses 'local s = "x" while true do s = s .. s end' "s.lua:"
complains "Lua needs more memory than the limit of 256 MB"
refuses 'local t = {} while true do t[#t + 1] = { 1, 2, 3, 4, 5, 6, 7, 8 } end' "the limit of 256 MB"
refuses 'local function f() return 1 + f() end f()' "stack overflow"
refuses 'while true do helpers "int x;" end' "more declarations than the limit of 100000"
refuses 'local t = { 1 } for _ = 1, 30 do t = { t, t } end test "t" { given = { x = t } }' "the limit of 320 MB"
refuses 'k(("y(i) += 1;\n"):rep(1000000))' "more memory than the limit of 900 MB"

# Neither pcall nor a coroutine carries a loop past the limit, and no hook runs inside a pattern.
refuses 'while true do pcall(coroutine.wrap(function()
  while true do end
end)) end' "s.lua:3:3: error: Lua ran for longer than the limit of 4 s"
refuses 'local _ = ("a"):rep(200):find(("a*"):rep(30) .. "b")' "Lua ran for longer than the limit of 4 s"
