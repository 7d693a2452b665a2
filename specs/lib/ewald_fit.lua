-- Written by scripts/fit_ewald.lua: the functions of ewald.lua, for lengths multiplied by beta * EWALD_SCALE.
-- They hold where beta * r is at most EWALD_REACH.
helpers [[
  #define EWALD_REACH 3.5f
  #define EWALD_SCALE 1.63268923e-01f

  // Before rounding, the error is at most 9e-06 of the value at 0.
  float smooth_force(float r2) {
    float above = 1.00000000e+00f;
    above = above * r2 - 2.55065773e-02f;
    above = above * r2 + 3.25060639e-02f;
    float below = 1.00000000e+00f;
    below = below * r2 + 2.40170784e-01f;
    below = below * r2 + 4.14341226e-02f;
    below = below * r2 + 4.09707984e-03f;
    below = below * r2 + 1.88356370e-04f;
    return above / below + 2.64558146e-01f;
  }

  // Before rounding, the error is at most 9e-08 of the value at 0.
  float smooth_potential(float r2) {
    float above = 2.43045852e+00f;
    above = above * r2 + 1.57817828e+00f;
    above = above * r2 + 4.92645009e-01f;
    above = above * r2 + 5.41909367e-02f;
    above = above * r2 + 7.28776553e-03f;
    float below = 1.00000000e+00f;
    below = below * r2 + 2.47010911e+00f;
    below = below * r2 + 9.17700950e-01f;
    below = below * r2 + 1.85828662e-01f;
    below = below * r2 + 2.10270763e-02f;
    below = below * r2 + 1.05449099e-03f;
    return above / below;
  }
]]
