#!/usr/bin/env bash
# A spec cannot reach the system, and gives the same bytes from any folder, locale or run.
source "$(dirname "$0")/../support/specs.sh"

for name in io os debug package ffi jit; do
  refuses "local _ = $name.x" "s.lua:2:1: error: attempt to index"
  complains "a spec runs in a sandbox"
  refuses "require '$name'" "require finds no $name.lua"
done
for name in load loadstring loadfile dofile collectgarbage; do refuses "$name 'x'" "a spec runs in a sandbox"; done
refuses 'string.dump(k)' "dump"
refuses '("").dump(k)' "dump"
refuses 'setmetatable({}, { __gc = false })' "garbage collector"
refuses 'setmetatable({}, { __mode = "k" })' "garbage collector"

# Every global, so that none comes in unnoticed with another Lua.
accepts 'for name in pairs(_G) do print(name) end'
equal "$(grep -vxE 'rawlen|utf8' stderr | xargs)" "_G _VERSION assert bench coroutine defines error getmetatable \
helpers include ipairs kernel math next pairs pcall print random rawequal rawget rawset require select setmetatable \
string table test tonumber tostring type types unpack variants xpcall"

# require stays inside the spec's folder and those of -I.
mkdir -p inside/lib outside inside-too
echo 'print "was run"' | tee outside/other.lua >inside-too/other.lua
echo 'return 5' >inside/lib/five.lua
ln -s ../outside/other.lua inside/link.lua
ln -s ../inside-too inside/folder
for name in ../outside/other ..outside.other "$work/outside/other" lib/../../outside/other link folder.other; do
  echo "require '$name'" >inside/s.lua
  exits 1 "$tool" generate inside/s.lua -o out
  complains "require cannot leave"
  lacks stderr "was run"
done
echo 'print(require "lib.five", require "lib/five") require "other" require "other"' >inside/s.lua
exits 0 "$tool" generate inside/s.lua -o out -I outside
equal "$(xargs <stderr)" "5 5 was run"

printf '\033Lua' >compiled.lua
refuses 'require "compiled"' "compiled.lua is Lua bytecode"
exits 1 "$tool" generate compiled.lua -o out
complains "bytecode"
touch native.so
refuses 'require "native"' "require finds no native.lua"
echo 'require "circle"' >circle.lua
refuses 'require "circle"' "'circle' requires itself"

# A fault is reported where it arose, even if it was caught and raised again.
printf '\n\nreturn function() error "deep" end\n' >faulty.lua
refuses 'local _, why = pcall((require "faulty")) error(why)' "faulty.lua:3:1: error: deep"
refuses 'error {}' "s.lua:2:1: error: the spec raised an error"
refuses 'kernal "k" {}' "did you mean 'kernel'?"

# What would depend on addresses or the clock does not.
refuses 'for _ in pairs { [{}] = 1, [{}] = 2 } do end' "have no order"
refuses 'local _ = ("%p"):format {}' "would differ from run to run"
accepts 'local words = {}
for key in pairs { b = 1, a = 1, Z = 1, ["é"] = 1, [10] = 1, [2] = 1, [true] = 1 } do words[#words + 1] = tostring(key) end
local rows = {}
for i = 1, 200 do rows[i] = { key = i % 2, i } end
table.sort(rows, function(a, b) return a.key < b.key end)
words[#words + 1] = ("%d %d %s %s %.1f"):format(rows[2][1], math.random(1000000), {}, tostring(k), 1.5)
k("y(i) = HALF * 4;", { doc = table.concat(words, " "), defines = { HALF = 0.5 } })'
holds out/s.h "2 10 Z a b é true 4 23 table: #2 function: #1 1.5"
mkdir -p "far/a way"
cp s.lua "far/a way"
for locale in C C.UTF-8 de_DE.UTF-8 tr_TR.UTF-8; do
  (cd far && env LC_ALL=$locale TZ=Asia/Tokyo LUA_INIT='error()' LUA_PATH='?' "$tool" generate "$PWD/a way/s.lua" -o $locale)
  same out/s.cu far/$locale/s.cu
  same out/s.h far/$locale/s.h
done

# A table may be emptied while it is walked, also from an inner walk or as a list of work to do.
accepts 'local t, seen = { a = 1, b = 1, c = 1, d = 1, [false] = 1 }, ""
for outer in pairs(t) do
  t[outer], t.b, seen = nil, nil, seen .. tostring(outer) .. ":"
  for inner in pairs(t) do seen = seen .. tostring(inner) end
  seen = seen .. " "
end
for i = 1, 2000 do t["k" .. i] = true end
while next(t) do t[next(t)] = nil end
print(seen)'
equal "$(xargs <stderr)" "a:cdfalse c:dfalse d:false false:"
