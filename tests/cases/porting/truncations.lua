-- A real becomes an integer as it does on a GPU, wherever the conversion is written: it is clamped, and NaN has a value.
-- code: casts has holds\(0\) = __float2int_rz\(big\) == INT_MAX;
-- code: constants has \(int\)2\.5f
local INT_MAX, INT_MIN = 2 ^ 31 - 1, -2 ^ 31

types [[
  typedef struct { int whole; float part; } split;
  typedef union { float real; int whole; } either;
  typedef enum { LOW = INT_MIN, HIGH = INT_MAX } level;
]]
helpers [[
  int taken(int k) { return k; }
  int borrowed(const int &k) { return k; }
  int by_default(int k = 3e9f) { return k; }
  int returned(float x) { return x; }
  int larger(int a, int b) { return max(a, b); }
  constexpr int cells(double length) { int count = 1; count *= length; return count; }
  constexpr int FAR = (int)3e9, CELLS = cells(1e30);
  const unsigned TABLE[] = {-1.5f, (unsigned)HUGE_VAL};
]]

local function family(name, conditions)
  local lines, all = {}, {}
  for i, condition in ipairs(conditions) do lines[i], all[i] = ("holds(%d) = %s;"):format(i - 1, condition), 1 end
  kernel(name) {
    args = { "float big", "int holds(n)" },
    range = "i < 1",
    body = [[
      const double vast = 1e30 * big;
      const float no_number = big * NAN, small = big / 1e7f;
      const half h = small;
      static const int KEPT = (int)-INFINITY;
      int k = 0, pair[2] = {1, 1};
      volatile unsigned counter = 0;
    ]] .. table.concat(lines, "\n"),
  }
  test(name) { kernel = name, given = { big = 3e9 }, expect = { holds = all } }
end

family("casts", {
  "(int)big == INT_MAX", "int(-big) == INT_MIN", "static_cast<unsigned>(-big) == 0", "(unsigned)big == 3000000000u",
  "(unsigned)vast == UINT_MAX", "(long)vast == LONG_MAX", "(long long)-vast == LLONG_MIN", "(size_t)vast == SIZE_MAX",
  "(uint64_t)-big == 0", "(level)big == HIGH", "(bool)no_number", "(int)-small == -300",
})

family("not_numbers", {
  "(int)no_number == 0", "(unsigned)no_number == 0", "(long)no_number == LONG_MIN", "(size_t)no_number == 1ul << 63",
  "(int)(double)no_number == INT_MIN", "(unsigned)(double)no_number == 1u << 31", "(short)no_number == 0",
})

-- nvcc converts to a word, and keeps its low bits.
family("narrow_integers", {
  "(unsigned char)small == 44", "(unsigned char)-small == 0", "(signed char)small == 44", "(short)big == -1",
  "(short)-vast == 0", "(unsigned short)vast == USHRT_MAX",
})

family("halves", {
  "(int)(h * h) == INT_MAX", "(unsigned)-h == 0", "(long)(h * h) == LONG_MAX", "(size_t)-h == 0", "(signed char)h == 127",
  "(unsigned char)h == 255", "(char)-h == -128", "(short)(h * h) == SHRT_MAX", "(int)(half)no_number == 0",
  "(long)(half)no_number == LONG_MIN", "taken(h * h) == INT_MAX",
})

family("implicit", {
  "(k = big) == INT_MAX", "taken(big) == INT_MAX", "borrowed(vast) == INT_MAX", "by_default() == INT_MAX",
  "returned(big) == INT_MAX", "split{big, 0}.whole == INT_MAX", "either{.whole = big}.whole == INT_MAX",
  "make_int2(big, 0).x == INT_MAX", "__popc(-big) == 0", "ldexpf(1, big) == INFINITY", "llmax(vast, 0) == LLONG_MAX",
})

family("updates", {
  "(k += big) == INT_MAX", "(k *= -vast) == INT_MIN", "(k /= no_number) == 0", "(k -= h) == -300",
  "(k = 0, pair[k++] += big) == INT_MAX", "k == 1", "(pair[k--] *= -vast) == INT_MIN", "k == 0",
  "(counter -= big, counter) == 0", "(k += 0.5f + taken(1)) == 1",
})

family("constants", {
  "(int)2.5f + k == 2", "(int)3e9f + k == INT_MAX", "(unsigned)-1.0 + k == 0", "(int)NAN == 0", "FAR == INT_MAX",
  "CELLS == INT_MAX", "cells(vast) == INT_MAX", "TABLE[k] == 0", "TABLE[k + 1] == UINT_MAX", "KEPT == INT_MIN",
})

kernel "views" {
  args = {
    "float big", "int plain(3)", "streaming int streamed()", "atomic int counts(4)", "accumulate int sum()",
    "reduce(larger) int top = -big",
  },
  range = "i < 1",
  body = [[
    const int first = big, second[] = {big};
    plain(0) = first;
    plain(1) = second[0];
    plain(2) += big;
    streamed() = big;
    counts(0) = big;
    counts(1) += big;
    atomic_max(counts(2), big);
    atomic_update(counts(3), larger, big);
    sum() += big;
  ]],
}
test "views" {
  kernel = "views",
  given = { big = 3e9 },
  expect = {
    plain = { INT_MAX, INT_MAX, INT_MAX }, streamed = INT_MAX, counts = { INT_MAX, INT_MAX, INT_MAX, INT_MAX },
    sum = INT_MAX, top = INT_MIN,
  },
}
