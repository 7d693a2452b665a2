-- Shared loops among other code: under ranges of several axes, in loops, branches and helpers, and with stores round them.
local twins = require "twins"

local SHAPES = { { 0, 5 }, { 3, 0 }, { 37, 13 }, { 5, 259 }, { 1, 40009 } }

helpers [[
  int total(const int *row, int n) {
    int s = 0;
    for (int j = 0; j < n; j++) s += row[j];
    return s;
  }
  void span(const int *row, int n, int &least, int *most) {
    int top = *most;
    for (int j = n - 1; j >= 0; j -= 2) { least = min(least, row[j]); top = max(top, row[j]); }
    *most = top;
  }
  void shift(int *row, int n, int by) {
    for (int j = 0; j < n; j++) row[j] -= by;
  }
]]

local function nest(name, args, body, fields, given)
  fields = fields or {}
  fields.args, fields.range, fields.body = args, fields.range or "i < n", body
  twins.case(name, SHAPES, fields, given)
end

local ROWS = { "const int a(n, m)", "int out(n)" }

nest("softmax", { "const float x(n, m)", "half y(n, m)" }, [[
  float most = -INFINITY, sum = 0;
  for (int c = 0; c < m; c++) most = fmaxf(most, x(i, c));
  #pragma parallel
  for (int c = 0; c < m; c++) sum += most - x(i, c);
  for (int c = 0; c < m; c++) y(i, c) = (x(i, c) - most) / (sum + 1);
]], { whole = true })
nest("in_place", { "int x(n, m)" }, [[
  int s = 0;
  for (int j = 0; j < m; j++) s += x(i, j);
  for (int j = 0; j < m; j++) x(i, j) -= s;
]])
nest("by_first", { "int x(n, m + 1)" }, "const int first = x(i, 0); for (int j = 0; j <= m; j++) x(i, j) -= first;")
nest("reversed", { "int x(n, m)", "int y(n, m)" }, [[
  for (int j = 0; j < m; j++) x(i, j) += j;
  for (int j = 0; j < m; j++) y(i, j) = x(i, m - 1 - j);
]])
nest("stores_round", ROWS, [[
  out(i) *= 2;
  int s = out(i);
  for (int j = 0; j < m; j++) s += a(i, j);
  if (s > 0) out(i) += s; else out(i)--;
]])
nest("stored_flag", ROWS, [[
  out(i) = 0;
  #pragma parallel
  for (int j = 0; j < m; j++) if (a(i, j) == 9) out(i) = 1;
]])
nest("several_axes", { "const int a(3, n + 2, m + 3)", "int out(3, n + 2)" }, [[
  int s = b;
  for (int j = 3; j < m + 2; j++) s += a(b, i, j) - a(b, i, j - 2) * a(b, i, j + 1);
  out(b, i) = s;
]], { range = { "1 <= b < 3", "2 <= i < n + 2" }, index = "int64" })
nest("in_a_loop", { "const int a(n, 3, m)", "int out(n, 3)" }, [[
  for (int k = 0; k < 3; k++) {
    int s = k;
    if (k == i % 4) continue;
    for (int j = 0; j < m; j++) s += a(i, k, j);
    out(i, k) = s;
  }
]])
nest("round_a_loop", { "const int a(n, m, 3)", "int out(n)" }, [[
  int s = 0;
  for (int j = 0; j < m; j++)
    for (int k = 0; k < 3; k++) s += a(i, j, k) * k;
  out(i) = s;
]])
nest("sweeps", { "int x(n, m + 2)" }, [[
  for (int k = 0; k < 3; k++)
    for (int j = k; j < m + k; j++) x(i, j) += k + j;
]])
nest("under_branches", ROWS, [[
  if (i % 5 == 4) return;
  int s = 1;
  if (i % 2) for (int j = 0; j < m; j++) s += a(i, j);
  else for (int j = i % 3; j < m; j++) s = max(s, a(i, j));
  if (s % 3 == 0) return;
  for (int j = 0; j < m; j++) s ^= a(i, j);
  out(i) = s;
]])
nest("in_helpers", { "const int a(n, m + 2)", "int x(n, m + 1)", "int out(n)" }, [[
  const int s = total(&a(i, 0), m) + total(&a(i, 1), m);
  shift(&x(i, 0), m, s);
  out(i) = s;
]])
nest("by_reference", { "const int a(n, m + 1)", "int out(n)" }, [[
  int least = 5, most = -5;
  span(&a(i, 0), m, least, &most);
  out(i) = most * 100 + least;
]])
nest("by_pointer", { "const int a(n, m)", "int y(n, m)" }, [[
  const int *row = a + (size_t)i * m;
  int s = 0;
  for (int j = 0; j < m; j++) s += row[j];
  for (int j = 0; j < m; j++) y[i * m + j] = row[j] + s;
]])
nest("contributes", { "const int a(n, m)", "reduce(sum) int64_t sum", "reduce(max) int most", "atomic int visits(2)" }, [[
  int s = 0;
  visits(0)++;
  for (int j = 0; j < m; j++) { s += a(i, j); sum += a(i, j); if (a(i, j) > 7) visits(1) += 2; }
  if (s < 0) return;
  most = max(most, s);
  sum += 1;
]])
nest("changed_scalar", { "streaming const int a(n, m)", "int by", "streaming int y(n, m)" }, [[
  for (int j = 0; j < m; j++) by += a(i, j);
  for (int j = 0; j < m; j++) y(i, j) = by;
]], nil, { by = 3 })
nest("options", { "const int a(n, m)", "int out(n)", "reduce(sum) int sum if SUM" }, [[
  int s = 0;
  for (int j = 0; j < m; j += STEP) s += a(i, j);
  out(i) = s;
  if (SUM) sum += s;
]], { options = { SUM = { false, true }, STEP = { 1, 3 } } }, { SUM = true, STEP = 3 })
nest("names", { "const int team(n, m)", "int teams(n)", "int schedule", "int indices", "int preferred", "int range" }, [[
  int batch = schedule + indices, tile = preferred + range, team_packs = 1, is_legal = 2, item_first = 3;
  for (int item = 0; item < m; item++) batch += team(i, item) * tile + team_packs + is_legal + item_first;
  teams(i) = batch;
]], nil, { schedule = 1, indices = 2, preferred = 3, range = 4 })
nest("shadows", ROWS, [[
  int s = 0;
  for (int j = 0; j < m; j++) { const int x = a(i, j); { const int j = x + 1, a = 2, m = 3; s += j * a * m; } }
  { const int i = s; s = i + 1; }
  out(i) = s;
]])
nest("running", { "const half a(n, m)", "float y(n, m)" }, "float s = 0; for (int j = 0; j < m; j++) y(i, j) = s += a(i, j);")
nest("shifted", { "const int a(n, m + 1)", "int y(n, m + 1)" }, "for (int j = 0; j < m; j++) y(i, j + 1) = y(i, j) + a(i, j);")

-- code: softmax_rows_kernel has ww_batch<
-- code: in_place_rows_kernel has ww_batch<
-- code: by_first_rows_kernel has ww_batch<
-- code: reversed_rows_kernel has ww_batch<
-- code: stores_round_rows_kernel has ww_batch<
-- code: stored_flag_rows_kernel has ww_batch<
-- code: several_axes_rows_kernel has ww_batch<
-- code: in_a_loop_rows_kernel has ww_batch<
-- code: round_a_loop_rows_kernel has ww_batch<
-- code: sweeps_rows_kernel has ww_batch<
-- code: under_branches_rows_kernel has ww_batch<
-- code: in_helpers_rows_kernel has ww_batch<
-- code: by_pointer_rows_kernel has ww_batch<
-- code: contributes_rows_kernel has ww_batch<
-- code: changed_scalar_rows_kernel has ww_batch<
-- code: options_step1_rows_kernel has ww_batch<
-- code: names_rows_kernel has ww_batch<
-- code: shadows_rows_kernel has ww_batch<
-- code: running lacks ww_combine
