-- A misspelt name gets the nearest right one, and a name that cannot be had says why.
types [[
  typedef struct { float charge, mass; } particle;
  typedef float time; // expect: error "C library"
  enum { y0 }; // expect: error "y0"
  struct io { int stdin; }; // expect: error "macro"
  struct float3 { float x; }; // expect: error "built-in"
]]

helpers [[
  #define TILE_SIZE 32
  float kinetic(particle p) { return p.mas; } // expect: error "'mass'"
  float staged_at(int k) {
    extern __shared__ float staged[]; // expect: error "`shared` views"
    return staged[k];
  }
]]

kernel "misspelt" {
  args = { "particle particles(count)", "float out(count)" },
  options = { MODE = { "fast", "exact" } },
  range = "i < count",
  body = [[
    out(i) = cuont; // expect: error "'count'"
    out(i) = INFINTY; // expect: error "'INFINITY'"
    out(i) = TILE_SIEZ; // expect: error "'TILE_SIZE'"
    out(i) = kinetik(particles(i)); // expect: error "'kinetic'"
    out(i) = warp_summ(1); // expect: error "'warp_sum'"
    out(i) = threadidx.x; // expect: error "'threadIdx'"
    flaot a = 1; // expect: error "'float'"
    particel b; // expect: error "'particle'"
    if (MODE == MODE_exakt) out(i) = 1; // expect: error "'MODE_exact'"
    #if MODE == MODE_fsat // expect: error "fast"
    #endif
  ]],
}

kernel "taken" {
  args = {
    "int unix", -- expect: error "macro"
    "float ww_scale", -- expect: error "reserved"
    "atomic particle particle(1)", -- expect: error "its type"
  },
  range = "i < 1",
  body = [[
    int threadIdx = 1; // expect: error "built in"
    int int64_t = 1; // expect: error "built-in type"
    const float M_PI = 3; // expect: error "macro"
    i = 2; // expect: error "index"
  ]],
}

kernel "no_view" {
  args = { "float out(1)" },
  grid = { 1 }, block = { 32 },
  body = [[ out(0) = staged_at(0); ]],
}

kernel "bad_args" {
  args = {
    "random_acess const float a(n)", -- expect: error "'random_access'"
    "const flaot b(n)", -- expect: error "'float'"
    "random_access float c(n)", -- expect: error "const"
    "float d(m + 1)", -- expect: error "'m'"
    "reduce(summ) float e", -- expect: error "'sum'"
    "aligned(3) float f(n)", -- expect: error "power of two"
  },
  range = "i < nn", -- expect: error "'nn'"
  body = [[ c(i) = a(i) + b(i) + d(i) + f(i); e += 1; ]],
}
