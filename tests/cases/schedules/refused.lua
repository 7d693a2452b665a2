-- Marked loops that carry a value, leave early, or whose trips all store to one element.
local function marked(name, body)
  kernel(name) { args = { "const float a(n, m)", "float out(n)" }, range = "i < n", body = body }
end

marked("carried", [[
  float s = 0;
  #pragma parallel
  for (int j = 0; j < m; j++) s = s / 2 + a(i, j); // expect: error "'s' depends on the order"
  out(i) = s;
]])
marked("read_midway", [[
  float s = 0, t = 0;
  #pragma parallel
  for (int j = 0; j < m; j++) {
    s += a(i, j); // expect: error "'s' depends on the order"
    t = fmaxf(t, s);
  }
  out(i) = t;
]])
marked("last_value", [[
  float last = 0;
  #pragma parallel
  for (int j = m - 1; j >= 0; j--) last = a(i, j); // expect: error "'last' depends on the order"
  out(i) = last;
]])
marked("breaks", [[
  #pragma parallel
  for (int j = 0; j < m; j++)
    if (a(i, j) < 0) break; // expect: error "leaves a loop under #pragma parallel early"
]])
marked("returns", [[
  #pragma parallel
  for (int j = 0; j < m; j++)
    switch (j) {
    case 0: break;
    case 1: return; // expect: error "this `return` leaves a loop"
    }
]])
marked("collides", [[
  #pragma parallel
  for (int j = 0; j < m; j++) out(i) += a(i, j); // expect: error "race on one element of 'out'"
]])

helpers [[
  float decayed(const float *row, int m) {
    float s = 0;
    #pragma parallel
    for (int j = 0; j < m; j++) s = s * 0.5f + row[j]; // expect: error "'s' depends on the order"
    return s;
  }
]]
marked("in_helper", "out(i) = decayed(&a(i, 0), m);")
