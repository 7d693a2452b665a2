-- The struct that drift.lua and kick.lua share.
return [[
  typedef struct {
    float3 position, velocity;
  } particle;
]]
