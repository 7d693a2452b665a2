-- What nvcc would refuse in the generated file is refused in the spec.
types [[
  typedef enum { RED, GREEN } colour;
  typedef struct { int a, b; } pair;
  struct frozen { const int a; };
  struct outer { struct inner { int a; } field; };
]]

helpers [[
  int forgets(int x) { x++; } // expect: error "no return"
  int again(int x) { return x; }
  int again(int y) { return y; } // expect: error "twice"
  auto wavers(int x) { if (x) return 1; return 2.0; } // expect: error "every return"
  int operator+(int a, int b) { return a; } // expect: error "a struct or a vector"
  pair operator*(pair a, pair b, pair c) { return a; } // expect: error "3 parameters"
  int stored(static int x) { return x; } // expect: error "static"
  const float ROOT = sqrtf(2); // expect: error "ROOT"
  const int &ALIAS = 1; // expect: error "reference"
  void &nothing() {} // expect: error "void"
  constexpr char SMALL = 1e6; // expect: error "does not fit"
  int counts(int &k = 0) { return k; } // expect: error "reference"
  const half ONE = 1.0f; // expect: error "ONE"
  __device__ int counter; // expect: error "as an arg"
]]

kernel "casts" {
  args = { "const float x(n)", "float y(n)" },
  range = "i < n",
  body = [[
    const int *a = static_cast<const int *>(x); // expect: error "reinterpret_cast"
    int b = reinterpret_cast<int>(x(i)); // expect: error "static_cast"
    int *c = reinterpret_cast<int *>(x); // expect: error "drops a qualifier"
    int d = (int)x; // expect: error "uintptr_t"
    float *e = x; // expect: error "'x'"
    void *raw = y;
    float *f = raw; // expect: error "without a cast"
    raw = raw + 1; // expect: error "void *"
    if (y == 1) return; // expect: error "'=='"
    if (y == &b) return; // expect: error "int *"
    if (y < 0) return; // expect: error "'<'"
    colour g = i; // expect: error "without a cast"
    g++; // expect: error "colour"
    int &h = y(i); // expect: error "'y'"
  ]],
}

kernel "declarations" {
  args = { "float x(n)" },
  range = "i < n",
  body = [[
    float scratch[n]; // expect: error "constant"
    constexpr int count = n; // expect: error "count"
    auto a = 1, b = 2.0; // expect: error "auto"
    for (int j = 0; j < 2; j++) { int j = 1; } // expect: error "twice"
    frozen p = {1}, q = {2};
    p = q; // expect: error "const field"
    inner r; // expect: error "inner"
    char word[3] = "four"; // expect: error "do not fit"
    int sparse[2] = {[2] = 1}; // expect: error "no such element"
    pair s = {.c = 1}; // expect: error "'c'"
    half2 both[1] = {1}; // expect: error "half2"
    volatile float2 u;
    float2 v = u; // expect: error "field by field"
    union { float f; int k; }; // expect: error "needs a name"
    f = 1;
    int2 t = int2{1, 2} / 0.5f; // expect: error "int2 and float"
  ]],
}

kernel "raw_calls" {
  args = { "size_t count(1)", "float x(1)", "const pair pairs(1)" },
  range = "i < 1",
  body = [[
    atomicAdd(count, 1); // expect: error "`atomic` view"
    atomicMax(x, 1.0f); // expect: error "atomicMax for float"
    x(0) = __ldg(pairs).a; // expect: error "random_access"
    x(0) = abs(count(0)); // expect: error "sign"
    printf("%d", pairs(0)); // expect: error "pair"
    x(0) = fmaf(1, 2); // expect: error "3 arguments"
  ]],
}
