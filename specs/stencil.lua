local tabulate = require "lib.tabulate"

kernel "stencil" {
  doc = "Applies a 7-point stencil to the interior of u. The faces of v are left as they are.",
  args = { "const double u(nz, ny, nx)", "double v(nz, ny, nx)", "double centre", "double side" },
  range = { "1 <= z < nz - 1", "1 <= y < ny - 1", "1 <= x < nx - 1" },
  body = [[
    v(z, y, x) = centre * u(z, y, x) + side * (u(z, y, x - 1) + u(z, y, x + 1) + u(z, y - 1, x) + u(z, y + 1, x) +
                                               u(z - 1, y, x) + u(z + 1, y, x));
  ]],
}

local nz, ny, nx = 9, 7, 70

test "the Laplacian of a polynomial, on a box that fills no block" {
  kernel = "stencil",
  given = {
    u = tabulate({ nz, ny, nx }, function(z, y, x) return x * x * x + 2 * y * y * y + 3 * z * z * z end),
    v = tabulate({ nz, ny, nx }, function() return -1 end),
    centre = -6,
    side = 1,
  },
  expect = {
    v = tabulate({ nz, ny, nx }, function(z, y, x)
      local on_face = z % (nz - 1) == 0 or y % (ny - 1) == 0 or x % (nx - 1) == 0
      return on_face and -1 or 6 * x + 12 * y + 18 * z
    end),
  },
}

test "a box with no interior" {
  kernel = "stencil",
  given = { u = tabulate({ 2, 3, 3 }, function() return 1 end), centre = 1, side = 1 },
  expect = { v = tabulate({ 2, 3, 3 }, function() return 0 end) },
}
