-- Sorts atoms into compact groups of one size. They are sorted along the cell's first vector and cut into slabs, each
-- slab along the second into columns, and each column along the third into groups. The cuts go by count, so unlike a
-- grid they follow the density, and only the last group has empty slots. A sort is:
--
--   wrap_atoms, then sort_keys and ww_view_sort_bits for each axis, then sort_clusters as needed, then fill_slots
require "lib.vectors"

types [[
  typedef struct { double3 centre, vectors[3], reciprocal[3]; } PeriodicCell;

  // What sort_clusters orders by. The first three are the axes.
  typedef enum { BY_FIRST_AXIS, BY_SECOND_AXIS, BY_THIRD_AXIS, BY_LENNARD_JONES } ClusterOrder;
]]

kernel "wrap_atoms" {
  doc = [[
    Finds the offset that is taken from each position to bring it into the cell, round the origin. An atom's place is
    where it then lies along each vector, as a fraction with `bits` bits.
  ]],
  args = {
    "PeriodicCell cell", "int bits", "const double3 positions(natoms)", "double3 offsets(natoms)",
    "int3 places(natoms)",
  },
  range = "atom < natoms",
  body = [[
    const double3 x = positions(atom) - cell.centre;
    double3 offset = cell.centre;
    int3 place;
    #pragma unroll
    for (int axis = 0; axis < 3; axis++) {
      const double3 terms = x * cell.reciprocal[axis];
      const double along = terms.x + terms.y + terms.z, cells = rint(along);
      offset += cells * cell.vectors[axis];
      place[axis] = min((int)((along - cells + 0.5) * (1 << bits)), (1 << bits) - 1);
    }
    offsets(atom) = offset;
    places(atom) = place;
  ]],
}

kernel "sort_keys" {
  doc = "Makes keys that order the atoms along `axis`, and keep each in the slab or column that earlier axes gave it.",
  args = {
    "int axis", "int bits", "int group_size", "int slab_columns", "const int column_of(groups)",
    "const int order(natoms)", "const int3 places(natoms)", "unsigned keys(natoms)",
  },
  range = "slot < natoms",
  body = [[
    const unsigned column = column_of(slot / group_size);
    const unsigned piece = axis == 0 ? 0 : axis == 1 ? column / slab_columns : column;
    keys(slot) = piece << bits | places(order(slot))[axis];
  ]],
}

helpers [[
  int cluster_key(int atom, int by, const int3 places(n), const float2 lj(n)) {
    return by == BY_LENNARD_JONES ? lj(atom).x + lj(atom).y == 0 : places(atom)[by];
  }
]]

kernel "sort_clusters" {
  doc = "Sorts each run of `size` slots, which is short, along an axis or with its Lennard-Jones atoms first.",
  args = {
    "int by", "int size", "const int3 places(natoms)", "const float2 atom_lj(natoms)", "const int order(natoms)",
    "int sorted(natoms)",
  },
  range = "slot < natoms",
  body = [[
    const int first = slot / size * size, key = cluster_key(order(slot), by, places, atom_lj);
    int rank = 0;
    for (int other = first; other < min(first + size, natoms); other++) {
      const int other_key = cluster_key(order(other), by, places, atom_lj);
      rank += other_key < key || (other_key == key && other < slot);
    }
    sorted(first + rank) = order(slot);
  ]],
}

kernel "fill_slots" {
  doc = "Copies the atoms into their slots. Empty slots lie along y, far from the atoms and from each other.",
  args = {
    "const int order(natoms)", "const double3 positions(natoms)", "const double3 offsets(natoms)",
    "const float charges(natoms)", "const float2 atom_lj(natoms)", "int slot_of(natoms)", "float4 xq(slots)",
    "float2 lj(slots)",
  },
  range = "slot < slots",
  body = [[
    if (slot >= natoms) {
      xq(slot) = make_float4(0, 1e12f * (slots - slot), 0, 0);
      lj(slot) = make_float2(0, 0);
      return;
    }
    const int atom = order(slot);
    slot_of(atom) = slot;
    xq(slot) = joined(narrowed(positions(atom) - offsets(atom)), charges(atom));
    lj(slot) = atom_lj(atom);
  ]],
}

test "atoms inside, outside and on a face of a sheared cell" {
  kernel = "wrap_atoms",
  given = {
    cell = {
      { 10, 0, 0 }, { { 2, 0, 0 }, { 1, 2, 0 }, { 0, 0, 4 } }, { { 0.5, -0.25, 0 }, { 0, 0.5, 0 }, { 0, 0, 0.25 } },
    },
    bits = 4, positions = { { 10, 0, 1 }, { 11.5, 2, -9 }, { 10, 0, 2 } },
  },
  expect = {
    offsets = { { 10, 0, 0 }, { 11, 2, -8 }, { 10, 0, 0 } }, places = { { 8, 8, 12 }, { 12, 8, 4 }, { 8, 8, 15 } },
  },
}

test "Lennard-Jones atoms lead each run, and the last run is short" {
  kernel = "sort_clusters",
  given = {
    by = 3, size = 3, order = { 4, 3, 2, 1, 0 }, atom_lj = { { 1, 1 }, { 0, 0 }, { 0, 1 }, { 0, 0 }, { 0, 0 } },
  },
  expect = { sorted = { 2, 4, 3, 0, 1 } },
}
