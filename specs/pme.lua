-- Smooth particle-mesh Ewald of order 4 in a triclinic box (Essmann and others, 1995). A step is:
--
--   small, large   pme_clear, pme_spread,                FFT, pme_solve, inverse FFT, pme_gather
--   tiled          pme_clear, pme_bin, pme_spread_tiles, FFT, pme_solve, inverse FFT, pme_gather_tiles
--
-- An atom is a float4 of its position and its charge. The real grid is held as quads along z, so that tiles can move
-- 16 bytes at a time; the last quad of a row is padded if nz is no multiple of 4. Neither FFT is normalised.

local path = variants "pme_path" {
  by = "natoms",
  { name = "small", LANES = 16, STORED = true, TILED = false },
  { name = "large", LANES = 4, STORED = false, TILED = false, above = 23000 },
  { name = "tiled", LANES = 4, STORED = false, TILED = true },
}

types [[
  // The reciprocal vectors of the box, each times the grid's size along it: r . a is r's place along x, in cells.
  typedef struct { float3 a, b, c; } pme_axes;

  // A spline's value at a grid point, and its derivative by the atom's place in cells.
  typedef struct __align__(8) { float weight, slope; } pme_spline;

  enum { PME_TILE = 16 }; // cells along each edge of a tile
]]

helpers [[
  // An atom touches 4 x 4 x 4 points from the corner of its cell on. `within` goes from 0 to 1 across the cell.
  typedef struct { int3 cell; float3 within; } Place;

  // The roundings are spelt out, so that every kernel finds an atom in the same cell.
  float project(float4 r, float3 axis, float origin) {
    return fmaf(r.z, axis.z, fmaf(r.y, axis.y, fmaf(r.x, axis.x, -origin)));
  }

  void locate_along(float4 r, float3 axis, int n, int &cell, float &within) {
    const float corner = floorf(project(r, axis, 0));
    const float boxes = floorf(__fdividef(corner + 0.5f, n));
    // The clamps keep even a position that is not finite inside the grid.
    cell = (int)fminf(fmaxf(fmaf(-boxes, n, corner), 0), n - 1);
    within = __saturatef(project(r, axis, corner));
  }

  Place locate(float4 r, pme_axes axes, int nx, int ny, int nz) {
    Place place;
    locate_along(r, axes.a, nx, place.cell.x, place.within.x);
    locate_along(r, axes.b, ny, place.cell.y, place.within.y);
    locate_along(r, axes.c, nz, place.cell.z, place.within.z);
    return place;
  }

  // The cubic B-spline at the atom's point i, from 0 to 3. Points 0 and 1 mirror points 3 and 2.
  pme_spline spline(float within, int i) {
    const float s = i < 2 ? 1 - within : within;
    const bool outer = i == 0 || i == 3;
    const float weight = outer ? s * s * s * (1.0f / 6) : ((0.5f - 0.5f * s) * s + 0.5f) * s + 1.0f / 6;
    const float slope = outer ? 0.5f * s * s : (1 - 1.5f * s) * s + 0.5f;
    const pme_spline result = {weight, i < 2 ? -slope : slope};
    return result;
  }

  unsigned wrap(unsigned i, unsigned n) { return i < n ? i : i - n; }

  // The potential's gradient at an atom is summed one axis at a time: points along x make a line, lines along z make a
  // plane, and planes along y make the whole.
  void add_point(pme_spline &line, pme_spline x, float potential) {
    line.weight += x.weight * potential;
    line.slope += x.slope * potential;
  }

  void add_line(float3 &plane, pme_spline z, pme_spline line) {
    plane += make_float3(z.weight * line.slope, z.weight * line.weight, z.slope * line.weight);
  }

  void add_plane(float3 &gradient, pme_spline y, float3 plane) {
    gradient += make_float3(y.weight, y.slope, y.weight) * plane;
  }

  float3 force_from(float3 gradient, float charge, pme_axes axes) {
    return -charge * (gradient.x * axes.a + gradient.y * axes.b + gradient.z * axes.c);
  }
]]

local atoms = "const float4 atoms(natoms)"
local grid = "float4 grid(nx, ny, (nz + 3) / 4)"
local big_enough = "nx >= 8 && ny >= 8 && nz >= 8"

kernel "pme_clear" {
  doc = "Zeroes the grid, and the counts of the bins.",
  variants = path,
  args = { "int natoms", "int nz", grid, "int counts(tiles, pad) if TILED", "int spilled() if TILED" },
  range = "i < nx * ny * ((nz + 3) / 4)",
  body = [[
    grid[i] = make_float4(0, 0, 0, 0);
    #if TILED
    if (i < tiles) counts(i, 0) = 0;
    if (i == 0) spilled() = 0;
    #endif
  ]],
}

-- Straight to and from the grid -------------------------------------------------------------------------------------
-- LANES lanes share atom i. Each takes one z, so that four neighbours touch adjacent words, and one y or all four.

local spread_atom = [[
  const float4 atom = atoms(i);
  const Place place = locate(atom, axes, nx, ny, nz);
  if (STORED && lane < 12) {
    const float within = lane < 4 ? place.within.x : lane < 8 ? place.within.y : place.within.z;
    splines(i, lane / 4, lane % 4) = spline(within, lane % 4);
  }

  const unsigned z = wrap(place.cell.z + lane % 4, nz);
  const float in_plane = atom.w * spline(place.within.z, lane % 4).weight;
  #pragma unroll
  for (int turn = 0; turn < 16 / LANES; turn++) {
    const int b = LANES == 16 ? lane / 4 : turn, y = wrap(place.cell.y + b, ny);
    const float in_line = in_plane * spline(place.within.y, b).weight;
    #pragma unroll
    for (int a = 0; a < 4; a++)
      grid(wrap(place.cell.x + a, nx), y, z / 4)[z % 4] += in_line * spline(place.within.x, a).weight;
  }
]]

local gather_atom = [[
  const float4 atom = atoms(i);
  const Place place = locate(atom, axes, nx, ny, nz);
  #if STORED
  #define SPLINE(d, within, point) splines(i, d, point)
  #else
  #define SPLINE(d, within, point) spline(within, point)
  #endif

  const unsigned z = wrap(place.cell.z + lane % 4, nz);
  const pme_spline along_z = SPLINE(2, place.within.z, lane % 4);
  float3 gradient = {0, 0, 0};
  #pragma unroll
  for (int turn = 0; turn < 16 / LANES; turn++) {
    const int b = LANES == 16 ? lane / 4 : turn, y = wrap(place.cell.y + b, ny);
    pme_spline line = {0, 0};
    #pragma unroll
    for (int a = 0; a < 4; a++)
      add_point(line, SPLINE(0, place.within.x, a), grid(wrap(place.cell.x + a, nx), y, z / 4)[z % 4]);
    float3 plane = {0, 0, 0};
    add_line(plane, along_z, line);
    add_plane(gradient, SPLINE(1, place.within.y, b), plane);
  }
  gradient = warp_sum(gradient, LANES);
  if (lane == 0) forces(i) = force_from(gradient, atom.w, axes);
]]

kernel "pme_spread" {
  doc = "Adds each atom's charge to the grid.",
  variants = path, only = { "small", "large" },
  args = { atoms, "pme_axes axes", "int nz", "accumulate " .. grid, "pme_spline splines(natoms, 3, 4) if STORED" },
  requires = { big_enough },
  range = "i < natoms", lanes = "lane < LANES",
  body = spread_atom,
}

kernel "pme_gather" {
  doc = "Sets each atom's force from the potential on the grid.",
  variants = path, only = { "small", "large" },
  args = {
    atoms, "pme_axes axes", "int nz", "random_access const " .. grid,
    "const pme_spline splines(natoms, 3, 4) if STORED", "float3 forces(natoms)",
  },
  requires = { big_enough },
  range = "i < natoms", lanes = "lane < LANES",
  body = gather_atom,
}

-- Through tiles in shared memory ------------------------------------------------------------------------------------
-- Each tile of cells has a bin of atoms, of any capacity that the caller likes. Atoms that find their bin full go on
-- the list `spill`, which all blocks share out and take straight to and from the grid.

helpers [[
  #define LINEAR 0
  constexpr int REACH = PME_TILE + 3;    // the points along an edge that a tile's atoms touch
  constexpr int ROW_QUADS = 5;           // the quads that hold a row of them
  constexpr int SHARED_QUADS = 20 * 20 * ROW_QUADS;

  // A tile is stored in bricks of 2 x 4 x 4 points, so a point's bank depends only on its place in a brick.
  int word_of(unsigned x, unsigned y, unsigned z) {
    #if LINEAR
    return x * 400 + y * 20 + z;
    #else
    return x / 2 * 800 + x % 2 * 16 + y / 4 * 160 + y % 4 * 4 + z / 4 * 32 + z % 4;
    #endif
  }

  // An atom's four points along one axis, in the order in which its lane visits them.
  typedef struct { pme_spline spline[4]; int offset[4]; } Points;

  // Wherever an atom is, it has a point at each place in a brick. The visit starts at the place `first`.
  Points points_from(unsigned first, unsigned brick, int step, int brick_step, unsigned cell, float within) {
    #if LINEAR
    Points plain;
    #pragma unroll
    for (int i = 0; i < 4; i++) plain.spline[i] = spline(within, i), plain.offset[i] = (cell % PME_TILE + i) * (step == 4 ? 4 : step == 16 ? 80 : 1600);
    return plain;
    #else
    const unsigned skipped = (first - cell) % brick;
    pme_spline splines[4];
    #pragma unroll
    for (int i = 0; i < 4; i++) splines[i] = skipped & 1 ? spline(within, brick == 2 ? i ^ 1 : (i + 1) % 4) : spline(within, i);
    Points points;
    #pragma unroll
    for (int turn = 0; turn < 4; turn++) {
      const unsigned place = (first + turn) % brick;
      points.spline[turn] = skipped & 2 ? splines[turn ^ 2] : splines[turn];
      points.offset[turn] = ((cell % PME_TILE + brick - 1 - place) / brick + turn / brick) * brick_step + place * step;
    }
    return points;
    #endif
  }

  // Each lane starts at a place of its own, so that the lanes of a warp are always in 32 different banks.
  typedef struct { Points x, y, z; } Stencil;

  Stencil stencil_of(Place place) {
    const unsigned lane = warp_lane();
    const Stencil stencil = {points_from(lane / 16, 2, 64, 3200, place.cell.x, place.within.x),
                             points_from(lane / 4, 4, 16, 640, place.cell.y, place.within.y),
                             points_from(lane, 4, 4, 128, place.cell.z, place.within.z)};
    return stencil;
  }

  int offset_at(const Stencil &stencil, int a, int b, int c) {
    return stencil.x.offset[a] + stencil.y.offset[b] + stencil.z.offset[c];
  }

  // To move its tile, each thread of a block takes the quads with one y and z, in every blockDim.y-th plane.
  typedef struct {
    int quad;      // its place in a plane of the tile
    int y, z;      // its place in the grid; z is not wrapped
    bool is_used;  // a tile may overhang the grid by more than its atoms do
    bool is_whole; // its four points are one quad of the grid too
  } Column;

  Column column_of(int ny, int nz) {
    const int row = threadIdx.x / ROW_QUADS, point = threadIdx.x % ROW_QUADS * 4;
    const int y = blockIdx.y * PME_TILE + row, z = blockIdx.x * PME_TILE + point;
    const Column column = {word_of(0, row, point) / 4, (int)wrap(y, ny), z, row < REACH && y < ny + 3 && z < nz + 3,
                           z + 4 <= nz || nz % 4 == 0};
    return column;
  }
]]

local tiles = { "(nz + PME_TILE - 1) / PME_TILE", "(ny + PME_TILE - 1) / PME_TILE", "(nx + PME_TILE - 1) / PME_TILE" }
local a_bin_each = "tiles == (" .. table.concat(tiles, ") * (") .. ")"

---The args of a kernel that takes a tile in each block.
---@param ... string those that follow the bins
---@return string[]
local function binned_args(...)
  return {
    atoms, "pme_axes axes", "int nz", "const int counts(tiles, pad)", "const int bins(tiles, capacity)",
    "const int spilled()", "const int spill(natoms)", ...
  }
end

local find_bin = [[
  const int tile = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const int count = min(counts(tile, 0), capacity), spill_count = spilled();
  const int thread = threadIdx.y * blockDim.x + threadIdx.x;
  constexpr int THREADS = 96 * DEPTH;
  const int first_x = blockIdx.z * PME_TILE, planes = min(REACH, nx + 3 - first_x);
  const Column column = column_of(ny, nz);
]]

---Code that runs `take_atom` for the block's share of the atoms that found their bins full.
---@param take_atom string
---@return string
local function for_spilled(take_atom)
  return [[

  for (int k = tile * (THREADS / LANES) + thread / LANES; k < spill_count; k += tiles * (THREADS / LANES)) {
    const int i = spill(k), lane = thread % LANES;
]] .. take_atom .. "}\n"
end

kernel "pme_bin" {
  doc = "Puts each atom in the bin of its tile or, if that is full, on the list of those that spill.",
  variants = path, only = { "tiled" },
  args = {
    atoms, "pme_axes axes", "int nx", "int ny", "int nz", "atomic int counts(tiles, pad)", "int bins(tiles, capacity)",
    "atomic int spilled()", "int spill(natoms)",
  },
  requires = { big_enough, a_bin_each },
  range = "i < natoms",
  body = [[
    const int3 at = locate(atoms(i), axes, nx, ny, nz).cell / PME_TILE;
    const int tile = (at.x * ((ny + PME_TILE - 1) / PME_TILE) + at.y) * ((nz + PME_TILE - 1) / PME_TILE) + at.z;

    // The lanes with one tile take their slots together, through the first of them.
    const unsigned peers = warp_match(tile);
    const int rank = __popc(peers & ((1u << warp_lane()) - 1));
    const int first = rank == 0 ? atomic_add(counts(tile, 0), __popc(peers)) : 0;
    const int slot = warp_shuffle(first, __ffs(peers) - 1) + rank;
    if (slot < capacity) bins(tile, slot) = i;
    else spill(atomic_add(spilled(), 1)) = i;
  ]],
}

kernel "pme_spread_tiles" {
  doc = "Adds each atom's charge to the grid, summing each tile in shared memory first.",
  variants = path, only = { "tiled" },
  args = binned_args("accumulate " .. grid),
  requires = { big_enough, a_bin_each },
  defines = { DEPTH = 4, TURNS = 2 },
  shared = { "int4 sums(SHARED_QUADS)" },
  grid = tiles, block = { "96", "DEPTH" },
  body = find_bin .. [[

    // Shared memory adds integers in hardware, but not floats, so the sums are in fixed point. An atom gives a point
    // at most (2/3)^3 of its charge. In units of 1 / FULL_SCALE of a batch's absolute charge, a sum is therefore below
    // 2^31; and since a batch is small, that unit is fine at any density.
    constexpr float FULL_SCALE = 7e9f;
    for (int start = 0; start < count; start += TURNS * THREADS) {
      float4 batch[TURNS];
      float own_charge = 0;
      #pragma unroll
      for (int turn = 0; turn < TURNS; turn++) {
        const int slot = start + turn * THREADS + thread;
        batch[turn] = slot < count ? atoms(bins(tile, slot)) : make_float4(0, 0, 0, 0);
        own_charge += fabsf(batch[turn].w);
      }
      if (start > 0) block_sync();
      #pragma unroll
      for (int k = 0; k < SHARED_QUADS; k += THREADS)
        if (k + thread < SHARED_QUADS) sums(k + thread) = make_int4(0, 0, 0, 0);
      const float charge = block_sum(own_charge);

      #pragma unroll
      for (int turn = 0; turn < TURNS; turn++) {
        if (batch[turn].w == 0) continue;
        const Stencil stencil = stencil_of(locate(batch[turn], axes, nx, ny, nz));
        const float units = batch[turn].w / charge * FULL_SCALE;
        #pragma unroll
        for (int point = 0; point < 64; point++) {
          const int a = point % 4, b = point / 16, c = point / 4 % 4;
          const float share = units * stencil.y.spline[b].weight * stencil.z.spline[c].weight * stencil.x.spline[a].weight;
          atomicAdd((int *)((char *)sums + offset_at(stencil, a, b, c)), __float2int_rn(share));
        }
      }
      block_sync();

      for (int plane = threadIdx.y; column.is_used && plane < planes; plane += DEPTH) {
        const int4 sum = sums(word_of(plane, 0, 0) / 4 + column.quad);
        const float4 value = make_float4(sum.x, sum.y, sum.z, sum.w) * (1 / FULL_SCALE) * charge;
        const int x = wrap(first_x + plane, nx);
        if (column.is_whole) {
          grid(x, column.y, wrap(column.z, nz) / 4) += value;
        } else {
          #pragma unroll
          for (int c = 0; c < 4; c++) {
            const unsigned z = wrap(column.z + c, nz);
            grid(x, column.y, z / 4)[z % 4] += value[c];
          }
        }
      }
    }
  ]] .. for_spilled(spread_atom),
}

kernel "pme_gather_tiles" {
  doc = "Sets each atom's force from the potential on the grid, through a copy of each tile in shared memory.",
  variants = path, only = { "tiled" },
  args = binned_args("const " .. grid, "float3 forces(natoms)"),
  requires = { big_enough, a_bin_each },
  defines = { DEPTH = 4 },
  shared = { "float4 potential(SHARED_QUADS)" },
  grid = tiles, block = { "96", "DEPTH" },
  body = find_bin .. [[

    // Each atom is fetched while the one before it, or the tile, is still on its way.
    int next = thread < count ? bins(tile, thread) : -1;
    float4 next_atom = next >= 0 ? atoms(next) : make_float4(0, 0, 0, 0);

    if (column.is_used && column.is_whole) {
      #pragma unroll
      for (int turn = 0; turn < 20 / DEPTH; turn++) {
        const int plane = turn * DEPTH + threadIdx.y, x = wrap(first_x + min(plane, planes - 1), nx);
        potential(word_of(plane, 0, 0) / 4 + column.quad) = grid(x, column.y, wrap(column.z, nz) / 4);
      }
    } else if (column.is_used) {
      #pragma unroll 1
      for (int plane = threadIdx.y; plane < planes; plane += DEPTH) {
        float4 value;
        #pragma unroll
        for (int c = 0; c < 4; c++) {
          const unsigned z = wrap(column.z + c, nz);
          value[c] = grid(wrap(first_x + plane, nx), column.y, z / 4)[z % 4];
        }
        potential(word_of(plane, 0, 0) / 4 + column.quad) = value;
      }
    }
    block_sync();

    for (int slot = thread; slot < count; slot += THREADS) {
      const int i = next;
      const float4 atom = next_atom;
      if (slot + THREADS < count) {
        next = bins(tile, slot + THREADS);
        next_atom = atoms(next);
      }
      const Stencil stencil = stencil_of(locate(atom, axes, nx, ny, nz));
      float3 gradient = {0, 0, 0};
      #pragma unroll
      for (int b = 0; b < 4; b++) {
        float3 plane = {0, 0, 0};
        #pragma unroll
        for (int c = 0; c < 4; c++) {
          pme_spline line = {0, 0};
          #pragma unroll
          for (int a = 0; a < 4; a++)
            add_point(line, stencil.x.spline[a], *(float *)((char *)potential + offset_at(stencil, a, b, c)));
          add_line(plane, stencil.z.spline[c], line);
        }
        add_plane(gradient, stencil.y.spline[b], plane);
      }
      forces(i) = force_from(gradient, atom.w, axes);
    }
  ]] .. for_spilled(gather_atom),
}

-- In reciprocal space -----------------------------------------------------------------------------------------------

helpers [[
  // The frequency of index k of n, in turns for each cell: from -1/2 up to 1/2.
  float frequency(int k, int n) { return __fdividef(2 * k < n ? k : k - n, n); }

  // The size of the spline's transform at a frequency.
  float spline_modulus(float turns) { return (2 + __cosf(2 * (float)M_PI * turns)) * (1.0f / 3); }
]]

kernel "pme_solve" {
  doc = "Turns the transform of the charges into that of the potential. `scale` is epsfac / (pi * the box's volume).",
  args = {
    "pme_axes axes", "float beta", "float scale", "int nz", "float2 spectrum(nx, ny, nz / 2 + 1)",
    "reduce(sum) double energy if ENERGY",
  },
  options = { ENERGY = { false, true } },
  defines = { PLANES = 4 },
  range = "i < (nx + PLANES - 1) / PLANES * ny * (nz / 2 + 1)",
  body = [[
    const int row = i / (nz / 2 + 1), slab = row / ny, ky = row % ny, kz = i % (nz / 2 + 1);
    float2 waves[PLANES];
    #pragma unroll
    for (int k = 0; k < PLANES; k++) waves[k] = spectrum(min(slab * PLANES + k, nx - 1), ky, kz);

    const float fy = frequency(ky, ny), fz = __fdividef(kz, nz);
    const float modulus_yz = spline_modulus(fy) * spline_modulus(fz);
    const float decay = __fdividef(-(float)(M_PI * M_PI), beta * beta);
    // Only half of the spectrum is stored, so most waves stand for two.
    const float multiplicity = kz == 0 || 2 * kz == nz ? 1 : 2;
    #pragma unroll
    for (int k = 0; k < PLANES; k++) {
      const int kx = slab * PLANES + k;
      if (kx >= nx) break;
      const float fx = frequency(kx, nx), modulus = spline_modulus(fx) * modulus_yz;
      const float3 m = fx * axes.a + fy * axes.b + fz * axes.c;
      const float m2 = m.x * m.x + m.y * m.y + m.z * m.z;
      const float influence = i == 0 && k == 0 ? 0 : scale * expf(decay * m2) / (m2 * modulus * modulus);
      spectrum(kx, ky, kz) = influence * waves[k];
      if (ENERGY) energy += 0.5f * multiplicity * influence * (waves[k].x * waves[k].x + waves[k].y * waves[k].y);
    }
  ]],
}
