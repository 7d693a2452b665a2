#!/usr/bin/env bash
# Mistakes that plain Lua lets pass or blames on something else, and the sound code that looks like them.
source "$(dirname "$0")/../support/specs.sh"

# Undeclared names.
refuses 'local wanted = { 1 } test "t" { kernel = "k", expect = { y = wantde } }' \
  "s.lua:2:1: error: 'wantde' is not declared; did you mean 'wanted'?"
refuses 'small = "n < 9" k("", { requires = smal })' "did you mean 'small'?"
refuses 'local _ = FEATURE' 'write rawget(_G, "FEATURE")'
printf 'local limit = 1\nreturn function() return limit, limti end\n' >library.lua
refuses 'require "library" ()' "library.lua:2:1: error: 'limti' is not declared; did you mean 'limit'?"
accepts 'later = nil; shared = 1; shared = nil
print(later, shared, rawget(_G, "FEATURE"), defines.SIZE or 4, (unpack or table.unpack) { 5 })
print(type(utf8 or bit or bit32 or {}), jit and jit.version, setfenv, (loadstring or load), os and os.getenv)'
equal "$(xargs <stderr)" "nil nil nil 4 5 table nil nil nil nil"

# A ]] of C that ends a string: whether the rest is no Lua, is Lua that fails, or is Lua that runs.
args='{ args = { "int y(n)", "const int a(n)", "const int b(n)" } }'
advice="error: this ]] ends the Lua string that starts on line 2; write that as [=[ ... ]=]"
refuses "k([["$'\n'"  y[i] = a[b[i]];"$'\n'"  // more"$'\n'"]], $args)" "s.lua:3:15: $advice"
refuses "k([[ y[i] = a[b[i]]; ]], $args)"$'\n'"test 'x]' { kernel = 'k' }" "$advice"
refuses "k([[ y [i] = a [b [min(i, 1)]]; ]], $args)" "$advice"
refuses "k([[ y[i] = 1; // as in y[i]]], $args)" "$advice"
refuses "k([[ [[likely]] y[i] = 1; ]], $args)" "$advice"
refuses "local body = [[ y[i] = a[b[i]] * n; --n; ]]" "$advice"
refuses "local body = [[ y[i] = 1; // not a[b[i]]; --y[i]; ]]"$'\n'"k(body, $args)" "$advice"
refuses "k([[ y[i] = a[b[i]] .. ';', $args)" "$advice"
echo 'return [[ y[i] = a[b[i]]; ]]' >library.lua
refuses 'k((require "library"))' "library.lua:1:23: error: this ]] ends"
refuses $'--[[\nk [[ y(i) = 1; ]]\n]]' "this ]] ends the Lua comment that starts on line 2; write it as --[=["
accepts "k([=[ y[i] = a[b[i]]; ]=], $args)"
accepts "k([[ y[i] = a[b[i] ]; ]], $args)"
accepts "k([[ y[i] = a[b[]] .. 'i' .. ']];', $args)"
accepts 'k([[ y[i] = 1; // i in [0, n), and so in [0, n + 1) ]], { doc = [[Takes x in [0, n[ and y in [0, m[.]] })'
refuses $'k([[ y[i] = 1; // in [0, n) and [1, n) ]])\nlocal = 1' "s.lua:3:1: error:"
lacks stderr "]] ends"

# Floats. A spec prints once, and neither its assertions nor -D hide one.
spec 'print "once" assert(0.5 + 0.5 == 1) local h = 2.0
k("y(i) = 10 * (1 / H + 1 / D);", { defines = { H = h, D = tonumber(defines.STEP) } })
test "t" { kernel = "k", expect = { y = { 7 } } }'
exits 0 "$tool" test s.lua -D STEP=4.0
equal "$(<stderr)" once

# A spec that needs its floats to be exact leaves only plain integers known.
exact='if 0.5 + 0.5 ~= 1 then error "inexact" end local h = 2.0'
refuses "$exact k('', { defines = { H = h } })" "cannot tell whether 'H' is an integer or a float"
accepts "$exact k('y(i) = i % T % W;', { defines = { T = 64 / 2, H = '2.0' }, options = { W = { 2 ^ 3, 9 } } })"
