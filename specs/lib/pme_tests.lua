-- The tests of pme.lua. What they expect is worked out here in double precision, from the definitions.
local tabulate = require "lib.tabulate"

-- The cardinal B-spline of an order, by its recursion.
local function spline(order, u)
  if order == 2 then return math.max(0, 1 - math.abs(u - 1)) end
  return (u * spline(order - 1, u) + (order - u) * spline(order - 1, u - 1)) / (order - 1)
end

local function dot(a, b) return a[1] * b[1] + a[2] * b[2] + a[3] * b[3] end

-- An atom's four grid points along an axis.
local function points_along(atom, axis, size)
  local place, points = dot(atom, axis), {}
  for i = 0, 3 do
    local u = place % 1 + 3 - i
    points[i + 1] = { at = (math.floor(place) + i) % size, w = spline(4, u), slope = spline(3, u) - spline(3, u - 1) }
  end
  return points
end

-- Calls visit(index, x, y, z) for each grid point that an atom touches.
local function for_points(atom, axes, size, visit)
  local ys, zs = points_along(atom, axes[2], size[2]), points_along(atom, axes[3], size[3])
  for _, x in ipairs(points_along(atom, axes[1], size[1])) do
    for _, y in ipairs(ys) do
      for _, z in ipairs(zs) do visit((x.at * size[2] + y.at) * size[3] + z.at, x, y, z) end
    end
  end
end

local function along_axes(amounts, axes, c) return dot(amounts, { axes[1][c], axes[2][c], axes[3][c] }) end

-- Spreads the atoms on a dirty grid, and gathers their forces with that grid as the potential.
local function test_spread_and_gather(name, case)
  local size, axes, atoms = case.size, case.axes, case.atoms
  local charge, forces, tiles = {}, {}, 1
  for _, atom in ipairs(atoms) do
    for_points(atom, axes, size, function(index, x, y, z)
      charge[index] = (charge[index] or 0) + atom[4] * x.w * y.w * z.w
    end)
  end
  for i, atom in ipairs(atoms) do
    local pull = { 0, 0, 0 }
    for_points(atom, axes, size, function(index, x, y, z)
      local strength = -atom[4] * charge[index]
      pull[1] = pull[1] + strength * x.slope * y.w * z.w
      pull[2] = pull[2] + strength * x.w * y.slope * z.w
      pull[3] = pull[3] + strength * x.w * y.w * z.slope
    end)
    forces[i] = { along_axes(pull, axes, 1), along_axes(pull, axes, 2), along_axes(pull, axes, 3) }
  end
  for d = 1, 3 do tiles = tiles * math.ceil(size[d] / 16) end

  local quads = { size[1], size[2], math.ceil(size[3] / 4), 4 }
  test(name) {
    kernel = { "pme_clear", "pme_spread", "pme_bin", "pme_spread_tiles", "pme_gather", "pme_gather_tiles" },
    given = {
      atoms = atoms, natoms = #atoms, axes = axes, nx = size[1], ny = size[2], nz = size[3],
      grid = tabulate(quads, function() return 7 end),
      counts = tabulate({ tiles + 1 }, function() return 7 end),
      bins = tabulate({ tiles, case.capacity or #atoms }, function() return -1 end),
    },
    expect = {
      grid = tabulate(quads, function(x, y, quad, c)
        local z = 4 * quad + c
        return z < size[3] and charge[(x * size[2] + y) * size[3] + z] or 0
      end),
      forces = forces,
    },
    abs_tolerance = case.abs_tolerance or 2e-6,
  }
end

-- Atoms from `low` up to `high` along each axis, at multiples of 1/1024, which floats hold exactly.
local function scattered(count, low, high, charge)
  local state = 1
  return tabulate({ count, 4 }, function(i, field)
    state = state * 16807 % 2147483647
    return field == 3 and charge(i) or low + state % ((high - low) * 1024) / 1024
  end)
end

local function mixed(i) return ({ -0.8, 0.4, 0, 1 })[i % 4 + 1] end

local cubic = { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } }
local sheared = { { 1, -0.25, 0.375 }, { 0, 1.125, -0.5 }, { 0.125, 0, 0.875 } }

test_spread_and_gather("atoms on the faces of the smallest grid, and a hair beside them", {
  size = { 8, 8, 8 }, axes = cubic,
  atoms = { { 0, 0, 0, 1 }, { 8, 8, 8, -0.5 }, { -8, 16, 4, 1 }, { -1e-9, 7.9999995, -1e-30, 0.25 } },
})

test_spread_and_gather("odd sizes, and atoms outside a sheared box", {
  size = { 17, 9, 19 }, axes = sheared, atoms = scattered(101, -70, 70, mixed),
})

test_spread_and_gather("whole quads, in tiles that overhang the grid", {
  size = { 8, 18, 20 }, axes = sheared, atoms = scattered(101, -40, 40, mixed),
})

test_spread_and_gather("bins that overflow", {
  size = { 20, 8, 10 }, axes = sheared, atoms = scattered(150, 0, 20, mixed), capacity = 37,
})

-- Here the fixed-point sum of each batch is at its largest.
test_spread_and_gather("two batches of like charges on one point", {
  size = { 8, 8, 8 }, axes = cubic, atoms = tabulate({ 800 }, function() return { 3, 7, 5, 2 ^ -8 } end),
  abs_tolerance = 5e-5,
})

for _, exponent in ipairs { -50, 50 } do
  local unit = 2 ^ exponent
  test(("a charge of 2^%d loses no digits"):format(exponent)) {
    kernel = { "pme_clear", "pme_spread", "pme_bin", "pme_spread_tiles" },
    given = { atoms = { { 0, 0, 0, unit } }, natoms = 1, axes = cubic, nx = 8, ny = 8, nz = 8, bins = { { 0 } } },
    expect = {
      grid = tabulate({ 8, 8, 2, 4 }, function(x, y, quad, c)
        return unit * spline(4, x + 1) * spline(4, y + 1) * spline(4, 4 * quad + c + 1)
      end),
    },
  }
end

test "a grid below 8 points" {
  kernel = "pme_clear",
  given = { natoms = 1, nz = 4, grid = tabulate({ 8, 8, 1, 4 }, function() return 0 end) },
  fails = "nz >= 8",
}

for _, size in ipairs { { 9, 4, 7 }, { 6, 5, 8 } } do
  local beta, scale, energy = 1.5, 3, 0
  local waves = { size[1], size[2], math.floor(size[3] / 2) + 1, 2 }
  local function wave(x, y, z, part) return math.sin(x + 3 * y + 7 * z + part + 0.5) end

  local solved = tabulate(waves, function(x, y, z, part)
    if x + y + z == 0 then return 0 end
    local turns = { (x / size[1] + 0.5) % 1 - 0.5, (y / size[2] + 0.5) % 1 - 0.5, z / size[3] }
    local m2, modulus = 0, 1
    for d = 1, 3 do
      m2 = m2 + along_axes(turns, sheared, d) ^ 2
      modulus = modulus * (spline(4, 2) + 2 * spline(4, 1) * math.cos(2 * math.pi * turns[d]))
    end
    local influence = scale * math.exp(-(math.pi / beta) ^ 2 * m2) / (m2 * modulus ^ 2)
    energy = energy + (2 * z % size[3] == 0 and 0.5 or 1) * influence * wave(x, y, z, part) ^ 2
    return influence * wave(x, y, z, part)
  end)

  for _, with_energy in ipairs { false, true } do
    test(("solving %d x %d x %d%s"):format(size[1], size[2], size[3], with_energy and ", with energy" or "")) {
      kernel = "pme_solve",
      given = {
        ENERGY = with_energy, axes = sheared, beta = beta, scale = scale, nz = size[3],
        spectrum = tabulate(waves, wave),
      },
      expect = { spectrum = solved, energy = with_energy and energy or nil },
      tolerance = 2e-5,
    }
  end
end
