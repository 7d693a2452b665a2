-- Declares the kernels of one storage of the lock array. Every update keeps the fields of an element in a fixed ratio,
-- so an old value with another ratio was read while half written.
return function(storage)
  types [[
    typedef struct { int64_t once, twice, thrice; } triple;
    typedef struct __align__(16) { int64_t once, twice; } pair;
  ]]
  helpers [[
    triple step_triple(triple old, int by) { old.once += by; old.twice += 2 * by; old.thrice += 3 * by; return old; }
    pair step_pair(pair old, int by) { old.once += by; old.twice += 2 * by; return old; }
  ]]
  for element, is_torn in pairs {
    triple = "old.twice != 2 * old.once || old.thrice != 3 * old.once",
    pair = "old.twice != 2 * old.once",
  } do
    kernel(element .. "s_" .. storage) {
      locks = storage,
      defines = { element = element, step = "step_" .. element, IS_TORN = is_torn },
      args = { "int updates", "atomic element v(k)", "atomic int torn()" },
      range = "i < updates",
      body = [[
        const element old = atomic_update(v(i % k), step, 1);
        if (IS_TORN) torn() += 1;
      ]],
    }
  end
end
