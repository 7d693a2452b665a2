#!/usr/bin/env bash
# `warpwright test`: how values are given and compared, which variants run, and what a failure shows.
source "$(dirname "$0")/../support/specs.sh"

cat >kernels.lua <<'END'
types [[ typedef struct { float2 at; int tags[2]; } point; ]]
for _, t in ipairs { "float", "double", "int64_t" } do
  kernel("copy_" .. t) { args = { "const " .. t .. " x(n)", t .. " y(n)" }, range = "i < n", body = "y(i) = x(i);" }
end
kernel "number" {
  args = { "layout_left int left(n, m)", "layout_stride int gaps(n, m)" }, range = { "i < n", "j < m" },
  body = "left(i, j) += 10 * i + j; gaps(i, j) += 10 * i + j;",
}
kernel "move" {
  options = { BACK = { false, true }, AXIS = { "x", "y" } },
  args = { "point p(n)", "float2 by", "reduce(sum) int tagged" }, range = "i < n",
  body = [[
    if (AXIS == AXIS_x) p(i).at.x += BACK ? -by.x : by.x; else p(i).at.y += BACK ? -by.y : by.y;
    tagged += p(i).tags[1];
  ]],
}
kernel "ramp" { args = { "int ramp(n + 1)", "int n" }, range = "i <= n", body = "ramp(i) += i;" }
kernel "total" { args = { "const int ramp(k)", "reduce(sum) int sum" }, range = "i < k", body = "sum += ramp(i);" }
kernel "paths" {
  schedule = "plain",
  variants = variants "path" {
    { name = "plain", SLIP = 0 }, { name = "even", SLIP = 0, when = "n % 2 == 0" },
    { name = "large", SLIP = 100, when = "n > 6", above = 1000 },
  },
  args = { "int y(n)" }, range = "i < n", body = "y(i) = i + SLIP;",
}
kernel "crash" { args = { "int y(n)", "int64_t at" }, range = "i < n", body = [[ *(volatile char *)"constant" = at; ]] }
kernel "spin" { args = { "int y(n)" }, range = "i < n", body = "for (;;) y(i) ^= 1;" }
END

cat >right.lua <<'END'
require "kernels"
local function copy(name, t, x, y, more)
  more = more or {}
  more.kernel, more.given, more.expect = "copy_" .. t, { x = x }, { y = y }
  test(name)(more)
end
local inf, nan = math.huge, 0 / 0
copy("float within 1e-5", "float", { 1000 }, { 1000.009 })
copy("double within 1e-12", "double", { 1 }, { 1 + 9e-13 })
copy("relative", "double", { 100 }, { 101 }, { tolerance = 0.01 })
copy("absolute", "double", { 0.5 }, { 0 }, { abs_tolerance = 0.5 })
copy("infinities", "float", { inf, -inf, nan }, { inf, -inf, nan })
copy("wide integers", "int64_t", { "9007199254740993" }, { "0x20000000000001" })
test "the first index is outermost" {
  kernel = "number", given = { left = { { 1, 2, 3 }, { 4, 5, 6 } } },
  expect = { left = { { 1, 3, 5 }, { 14, 16, 18 } }, gaps = { { 0, 1, 2 }, { 10, 11, 12 } } },
}
test "structs and options" {
  kernel = "move", given = { p = { { { 1, 2 }, { 3, 4 } } }, by = { 10, 20 }, BACK = true, AXIS = "y", tagged = 9 },
  expect = { p = { { { 1, -18 }, { 3, 4 } } }, tagged = 4 },
}
test "kernels share views" { kernel = { "ramp", "ramp", "total" }, given = { n = 3 }, expect = { sum = 12 } }
test "odd" { kernel = "paths", expect = { y = { 0, 1, 2 } } }
test "even" { kernel = "paths", expect = { y = { 0, 1 } } }
test "refused" { kernel = "copy_float", given = { x = { 1 }, y = { 1, 2 } }, fails = "y has extent 2" }
END
exits 0 "$tool" test right.lua
prints 'ok   "odd" (own choice, plain; not legal: even, large)'
prints 'ok   "even" (own choice, plain, even; not legal: large)'
prints "right.lua: 12 passed, 0 failed on the CPU"

sed '/^copy(/,$d' right.lua >wrong.lua
cat >>wrong.lua <<'END'
test "one variant" { kernel = "paths", expect = { y = { 0, 1, 2, 3, 4, 5, 6 } } }
copy("float", "float", { 1000 }, { 1000.011 })
copy("double", "double", { 1 }, { 1 + 2e-12 })
copy("no number", "float", { nan, 1, inf, 1e38 }, { 1, nan, -inf, inf }, { abs_tolerance = 1e300 })
copy("integers are exact", "int64_t", { 1000000 }, { 1000001 }, { tolerance = 0.5 })
test "a field" {
  kernel = "move", given = { p = { { { 1, 2 }, { 3, 4 } } }, by = { 0, 0 } }, expect = { p = { { { 1, 2 }, { 3, 5 } } } },
}
test "two indices" { kernel = "number", expect = { left = { { 0, 1 }, { 99, 11 } } } }
test "no failure" { kernel = "copy_float", given = { x = { 1 } }, fails = "extent" }
test "another failure" { kernel = "copy_float", given = { x = { 1 }, y = {} }, fails = "aligned" }
test "a crash" { kernel = "crash", given = { y = { 0 }, at = 8 }, fails = "" }
test "no end" { kernel = "spin", given = { y = { 0 } } }
test "misspelt" { kernel = "copy_flaot" }
test "ragged" { kernel = "number", given = { left = { { 1, 2 }, { 3 } } } }
test "too large" { kernel = "paths", given = { y = { 2 ^ 31 } } }
test "no scalar" { kernel = "ramp" }
test "no such arg" { kernel = "total", expect = { summ = 0 } }
copy("the others still run", "float", { 1 }, { 1 })
END
exits 1 "$tool" test wrong.lua --timeout 1
grep -A7 '^FAIL "one variant"' stdout >first
same first - <<'END'
FAIL "one variant" (own choice, plain, large; not legal: even)
wrong.lua:8:1: error: the test "one variant" failed under the variant path=large
  y(0) is 100, expected 0
  y(1) is 101, expected 1
  y(2) is 102, expected 2
  y(3) is 103, expected 3
  y(4) is 104, expected 4
  and 2 more in y
END
for line in "y(0) is 1000, expected 1000.011" "y(0) is 1, expected 1.000000000002" "y(0) is NaN, expected 1" \
  "y(1) is 1, expected NaN" "y(2) is inf, expected -inf" "y(3) is 1e+38, expected inf" \
  "y(0) is 1000000, expected 1000001" "p(0).tags[1] is 4, expected 5" "left(1, 0) is 10, expected 99" \
  "every launch succeeded" 'expected an error with the text "aligned"' 'FAIL "a crash"' "it was stopped after 1 s" \
  'ok   "the others still run"' "1 passed, 16 failed"; do
  prints "$line"
done
for line in "did you mean 'copy_float'?" "'left(1, :)' must be a list of 2 like the other rows" \
  "'y(0)' has the type 'int', which cannot hold 2147483648" "must give 'n'" "did you mean 'sum'?"; do
  complains "$line"
done

# Several specs, flags, and the caller's environment.
spec 'k "y(i) = V;" test "t" { kernel = "k", expect = { y = { 3 } } }'
mkdir temporary
exits 1 env TMPDIR="$work/temporary" WW_VARIANT=path=large "$tool" test missing.lua right.lua s.lua -D V=3
prints "right.lua: 12 passed"
prints "s.lua: 1 passed"
equal "$(ls -A temporary)" ""
exits 1 "$tool" test right.lua --filter absent
complains 'no test has "absent"'
exits 1 env CXX=no-such-compiler "$tool" test s.lua -D V=3
complains "no-such-compiler could not be started"
exits 2 "$tool" test
