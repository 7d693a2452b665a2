-- What nvcc would refuse is refused here first, at its line.
types [[
  typedef struct { float x[7167]; } most_by_value;
  typedef struct { float x[384]; } most_reduced;
  typedef struct { float x[385]; } too_large;
  typedef struct { float x; } vec;
  enum { COUNT = 2 };
  typedef struct { vec vec; } hides_a_type; // expect: error "a field of that name"
  typedef struct { float x[COUNT]; int COUNT; } hides_a_length; // expect: error "a field of that name"
  struct tag { float x; };
  typedef struct { struct tag tag; int vec; } hides_nothing;
]]

helpers [[
  __constant__ float FIRST[8192] = {1};
  __constant__ float SECOND[8192] = {2};
  __constant__ char THIRD[1] = {3}; // expect: error "65537 bytes, past the limit of 65536"
  __constant__ float UNUSED[8192] = {4};
  const float GLOBAL[65536] = {5};
  float total(float x) { return block_sum(x); }
  bool operator<(half2 a, half2 b) { return a.x < b.x; } // expect: error "CUDA defines 'operator<' for half2"
  int rounded(int a, int b) { return a + b; }
]]

kernel "tables" {
  args = { "float out(n)" }, range = "i < n", options = { TWICE = { false, true } },
  body = "out(i) = FIRST[i] + SECOND[i] + GLOBAL[i];",
}
kernel "one_byte_more" { args = { "float out(n)" }, range = "i < n", body = "out(i) = FIRST[i] + THIRD[i];" }

kernel "fits_by_value" { args = { "most_by_value a" }, range = "i < 1", body = "" }
kernel "by_value" {
  args = { "most_by_value a", "char b" }, range = "i < 1", body = "", -- expect: error "28669 bytes, past the limit"
}

kernel "fits_twice" { args = { "reduce(sum) most_reduced a", "reduce(sum) most_reduced b" }, range = "i < 1", body = "" }
kernel "reduced" { args = { "reduce(sum) too_large a" }, range = "i < 1", body = "" } -- expect: error "1540 bytes"
kernel "two_types" {
  args = { "reduce(max) int a", "reduce(sum) most_reduced b" }, range = "i < 1", body = "", -- expect: error "1540 bytes"
}
kernel "with_a_collective" {
  args = { "reduce(sum) most_reduced a" }, -- expect: error "1540 bytes"
  grid = { 1 }, block = { 64 },
  body = "a.x[0] += total(1);",
}

kernel "names" {
  args = { "vec a", "float vec(n)" }, range = "i < 1", body = "", -- expect: error "the name of the type of 'a'"
}

kernel "overloads" {
  args = { "half h(1)", "unsigned short s(1)", "int k(1)", "atomic float x()" },
  grid = { 1 }, block = { 32 },
  body = [[
    volatile half changing;
    __reduce_add_sync(~0u, 1.5f); // expect: error "CUDA has no __reduce_add_sync for float; warp_sum"
    __reduce_max_sync(~0u, 1l); // expect: error "CUDA has no __reduce_max_sync for long"
    __match_any_sync(~0u, h(0)); // expect: error "CUDA has no __match_any_sync for half"
    atomicAdd_block(h, h(0)); // expect: error "CUDA has no atomicAdd_block for half"
    atomicCAS_system(s, 0, 1); // expect: error "CUDA has no atomicCAS_system for unsigned short"
    sincos(1.0, k, k); // expect: error "CUDA has no sincos for int"
    modf(1.0, h); // expect: error "CUDA has no modf for half"
    __dp4a(1, 2, 3.0f); // expect: error "CUDA has no __dp4a for float"
    __dp4a(1u, 2u, 0); // expect: error "all signed or all unsigned"
    asm("mov.b32 %0, %1;" : "=r"(k(0)) : "r"(s(0))); // expect: error "of 4 bytes, not unsigned short"
    asm("mov.b16 %0, %1;" : "=h"(s(0)) : "h"(h(0))); // expect: error "of 2 bytes, not half"
    changing++; // expect: error "cannot take volatile half"
    atomic_update(x(), rounded, 1); // expect: error "must take float"
  ]],
}
