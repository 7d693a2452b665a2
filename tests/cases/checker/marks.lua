-- What the generator tells the checker: unset locals, identities, lines, and the indices that one thread takes.
-- cpu only
local cases = require "checker_lib"
local fails, passes = cases.fails, cases.passes

types [[ typedef struct { int a, b; } pair; ]]
helpers [[
  int add(int a, int b) { return a + b; }
  int forgetful(int n) { int sum; for (int k = 0; k < n; k++) sum += k; return sum; }
]]

fails("scalar", "the local sum where nothing has written it", "float sum; sum += t; out(t) = sum > 1;")
fails("in_a_helper", "the local sum", "out(t) = forgetful(3);")
fails("array", "the local parts", "int parts[4]; parts[0] = 1; out(t) = parts[t % 2];")
fails("field", "the local p ", "pair p; p.a = 1; out(t) = p.b;")
passes("unused_part", 1, "int parts[4]; pair p; p.a = parts[0] = 1; out(t) = p.a * parts[zero];")
passes("set_by_a_later_declarator", 2, "float whole, part = modff(2.5f, &whole); out(t) = whole;")
passes("in_a_switch", 3, "switch (zero) { case 1: int v; case 0: v = 3; out(t) = v; }")

for _, start in ipairs { 0, 5 } do
  kernel("from_" .. start) { args = { "const int x(n)", "reduce(add) int t = " .. start }, range = "i < n", body = "t += x(i);" }
end
test "an identity" { kernel = "from_0", given = { x = { 1, 2 } }, expect = { t = 3 } }
test "no identity" { kernel = "from_5", given = { x = { 1, 2 } }, fails = "the reduction t is no identity" }

kernel "lines" {
  args = { "int which", "const int a_view_with_a_long_name(n)", "int out()" }, range = "i < 1",
  body = [[
    if (which == 0) out() = a_view_with_a_long_name(0) + a_view_with_a_long_name(0) + a_view_with_a_long_name(0) + a_view_with_a_long_name(0) + a_view_with_a_long_name(1);
    else if (a_view_with_a_long_name(which % 2)) out() = 1;
    do {
      out()++;
    } while (a_view_with_a_long_name(which));
  ]],
}
for which, text in ipairs { "if (which == 0) out() =", "else if (a_view", "} while (a_view" } do
  test("the line of " .. text) { kernel = "lines", given = { which = which - 1, a_view_with_a_long_name = { 0 } }, fails = text }
end

-- The second and the last index fall to one thread, if the grid has a power of two of them.
kernel "strided" {
  args = { "int n", "int out()", "reduce(sum) int count" }, range = "i < n", schedule = "plain",
  body = "count++; if (i == 1 || i == n - 1) out() += 1;",
}
test "two indices of a reduction" { kernel = "strided", given = { n = 2 ^ 18 + 2 }, fails = "race on out" }

kernel "planes" {
  args = { "const int x(a, b, c)", "int y(a, b, c)" }, range = { "k < a", "j < b", "i < c" },
  body = "y(k, j, i) = x(k, j, i); if (k) y(k, j, i) += y(k - 1, j, i);",
}
test "two planes" { kernel = "planes", given = { x = { { { 1 } }, { { 2 } } } }, fails = "race on y" }
