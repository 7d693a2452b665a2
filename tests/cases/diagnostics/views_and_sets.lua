-- A cast does not make a const view writable, some kernel must have a set's names, and no fault hides another.
helpers [[
  int noisy(int old, int x) { printf("!"); return old; }
  int counted(int old, int x) { static int calls; return old + x; } // expect: error "calls"
]]

kernel "casts_away" {
  args = { "const float x(n)", "const float2 pairs(n)" },
  range = "i < n",
  body = [[
    ((float *)x)[i] = 1; // expect: error "'x'"
    *(float *)&x(i) += 1; // expect: error "'x'"
    const_cast<float2 &>(pairs(i)).y++; // expect: error "'pairs'"
    atomicAdd((float *)&x(i), 1); // expect: error "'x'"
    float2 *next = (float2 *)(pairs + 1);
    next->x = 0; // expect: error "'pairs'"
    float copy;
    memcpy(&copy, (float *)x, sizeof copy);
  ]],
}

kernel "updates" {
  args = { "atomic int a(n)" },
  range = "i < n",
  body = [[
    atomic_update(a(i), counted, 1);
    atomic_update(a(i), noisy, 1); // expect: error "pure"
    atomic_update(a(i), max, 1); // expect: error "wrap it in a helper"
  ]],
}

local path = variants "path" {
  by = "atmos", -- expect: error "'atoms'"
  { name = "small" },
  { name = "large", when = "tile > 0" }, -- expect: error "'tile'"
}
kernel "first" { variants = path, args = { "int q(atoms)" }, range = "i < atoms", body = [[ q(i) = 0; ]] }
kernel "second" { variants = path, args = { "int q(n)" }, range = "i < n", body = [[ q(i) = 0; ]] }
kernel "third" {
  variants = path,
  only = { "lrage" }, -- expect: error "'large'"
  args = { "int q(n)" },
  range = "i < n",
  body = [[ q(i) = 0; ]],
}
