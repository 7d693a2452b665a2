#!/usr/bin/env bash
# Input within each limit is accepted, and input past it is refused by name. test_runaway.sh has those on time and memory.
source "$(dirname "$0")/../support/specs.sh"

# limit WITHIN PAST TEXT LUA: the spec reads the size as N.
limit() {
  accepts "local N = $1
  local function list(make) local t = {} for i = 1, N do t[i] = make(i) end return t end
  local function each(text, between) return table.concat(list(function(i)
    return (text:gsub('@', i):gsub('~', i - 1)) end), between or '\n') end
  $4"
  refuses "$(sed "1d; 2s/$1/$2/" s.lua)" "$3"
}

head -c $((5 << 20)) /dev/zero | tr '\0' ' ' | tee first.lua >second.lua
accepts 'require "first"'
refuses 'require "first" require "second"' "second.lua, with the files before it, is larger than the limit of 8 MB"
exits 1 bounded "$tool" generate /dev/zero -o out
complains "/dev/zero is larger than the limit of 8 MB"

limit 200 201 "limit of 200 characters" 'kernel(("k"):rep(N)) { range = "i < 1", body = "" }'
limit 8 9 "limit of 8" 'k("", { args = { "int y(" .. each("n@", ",") .. ")" }, range = "i < 1" })'
limit 8 9 "limit of 8" 'k("", { range = list(function(i) return "i" .. i .. " < n" end) })'
limit 200 201 "limit of 200" 'k("", { args = list(function(i) return "int a" .. i end), range = "i < a1" })'
limit 30 40 "limit of 32" 'local t = 1 for _ = 1, N do t = { t } end k "" test "t" { kernel = "k", given = { y = t } }'
limit 10 11 "limit of 1024" \
  'local o = {} for i = 1, N do o["O" .. i] = { false, true } end k("y(i) = O1;", { options = o })'
limit 1024 1025 "limit of 1024" 'k("y(i) = O;", { options = { O = list(function(i) return i end) } })'
limit 1024 1025 "limit of 1024" 'k("y(i) = V;", { variants = list(function(i) return { name = "v" .. i, V = i } end) })'

for nest in '("("):rep(N) .. 1 .. (")"):rep(N)' '("- "):rep(N) .. 1' '("i + "):rep(N) .. 1' '("i ? 1 : "):rep(N) .. 1' \
  '("y("):rep(N) .. 1 .. (")"):rep(N)' '"1;" .. ("{"):rep(N) .. ("}"):rep(N)' '"1;" .. ("if (i) "):rep(N)' \
  '"1;" .. ("if (i) ; else "):rep(N)'; do
  limit 300 100000 "limit of 2000" "k('y(i) = ' .. $nest .. ';')"
done
limit 1000 30000 "limit of 40000" \
  'helpers("int f0(int x) { return x; }" .. each "int f@(int x) { return f~(x); }") k("y(i) = f" .. N .. "(i);")'
limit 150 250 "limit of 200" 'k("#define M0 1\n" .. each "#define M@ M~" .. "\ny(i) = M" .. N .. ";")'
limit 10 40 "limit of 2000000" 'k("#define M0 y(i)++;\n" .. each "#define M@ M~ M~" .. "\nM" .. N)'

limit 16777216 16777217 "16 MB" 'types("typedef struct { char bytes[" .. N .. "]; } big;")'
limit 1000 1001 "1000 fields" 'types("typedef struct {" .. each "int f@;" .. "} wide;")'
limit 30 40 "32" 'types("typedef int t0;" .. each "typedef struct { t~ inner; } t@;")'

# Each helper is called with arguments of every uniformity, which must not multiply along a chain.
accepts 'local chain = { "int f0(int a, int b, int c) { return a ? warp_sum(b) : c; }" }
for i = 1, 60 do
  chain[#chain + 1] = ("int f@(int a, int b, int c) { return f~(b, c, a) + (a ? f~(c, 1, b) : f~(a, a, 2)); }")
    :gsub("@", i):gsub("~", i - 1)
end
helpers(table.concat(chain, "\n")) k "y(i) = f60(i, n, i / 8);"'
