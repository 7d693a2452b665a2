-- Where a constant folds an expression down to a variable, a const reference still binds to what C++ binds it to.
types [[ struct box { int a, cells[2]; }; enum side { LEFT, RIGHT }; ]]
helpers [[
  int after_store(const int &seen, int &changed) { changed = 9; return seen; }
  int which(int &x) { return 1; }
  int which(const int &x) { return 2; }
]]

kernel "copies" {
  args = { "int out(12)", "int one" },
  range = "i < 1",
  body = [[
    int d = one, e = one, *p = &d;
    bool f = one;
    side s = RIGHT;
    box b = {one, {one, one}};
    const int &arm = true ? d : 0;
    const bool &left = f && true, &right = false || f;
    const box &whole = box{b};
    const int &field = box{b}.a, &cell = box{b}.cells[one];
    const int &nested = one ? (true ? d : 0) : e, &last = (e = 1, false ? 0 : d);
    const side &named = true ? s : LEFT;
    int *const &pointer = true ? p : nullptr;
    d = 5; f = false; s = LEFT; b = box{5, {5, 5}}; p = &d + 1;
    out(0) = arm; out(1) = left; out(2) = right; out(3) = whole.a; out(4) = field; out(5) = cell;
    out(6) = nested; out(7) = last; out(8) = named; out(9) = pointer == &d;
    out(10) = after_store(true ? e : 0, e);
    out(11) = which(true ? e : 0);
  ]],
}
test "copies" { kernel = "copies", given = { one = 1 }, expect = { out = { 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2 } } }

kernel "aliases" {
  args = { "int out(3)" },
  range = "i < 1",
  body = [[
    int d = 1, e = 1;
    box b = {1};
    const int &arm = true ? d : e;
    const box &whole = {b};
    d = b.a = 5;
    out(0) = arm; out(1) = whole.a; out(2) = which(true ? d : e);
  ]],
}
test "aliases" { kernel = "aliases", expect = { out = { 5, 5, 1 } } }

kernel "decays" {
  args = { "int out(n)" },
  range = "i < n",
  body = [[ int cells[3] = {7, 8, 9}, *p = cells + 1; out(i) = sizeof(i ? p : cells) + *(i ? p : cells); ]],
}
test "an array in ?: is a pointer" { kernel = "decays", given = { n = 2 }, expect = { out = { 15, 16 } } }
