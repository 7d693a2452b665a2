-- Builds the lists that nonbonded.lua reads, from the groups that atom_sort.lua makes. A build is:
--
--   bound_groups, bound_exclusions, find_neighbours, pack_words
--
-- No kernel writes past a view that is too small. The tally then says what was needed, and the caller builds again.
require "lib.pair_types"
require "lib.vectors"

types [[
  // Shift 9 c + 3 b + a + NO_SHIFT is by a, b and c of the cell's vectors. The far one puts an atom out of all range.
  typedef enum { NO_SHIFT = 13, SHIFTS = 27, FAR_SHIFT = SHIFTS } Shift;

  // The elements of the tally, which starts as zeros. A pair is its lower atom times 2^32, plus the other.
  typedef enum {
    TALLY_NEIGHBOURS, // the most that a group has
    TALLY_BATCHES,
    TALLY_GENERAL_BATCHES,
    TALLY_DISTANT_PAIR,    // atoms that exclude each other, but are not within the cut-off
    TALLY_COINCIDENT_PAIR, // atoms at one position that do not exclude each other
    TALLIES
  } Tally;

  // The box round a group, and the range of its atoms' places.
  typedef struct __align__(16) { float4 low, high; int4 first, last; } GroupBounds;
]]

helpers [[
  // Two atoms this near are at one position, as far as single precision can tell.
  constexpr float COINCIDENT = 1e-5f;

  unsigned long long pair_of(int a, int b) { return (unsigned long long)min(a, b) << 32 | max(a, b); }

  float gap2(GroupBounds a, GroupBounds b, float4 shift_of_b) {
    const float4 below = a.low - (b.high + shift_of_b), above = b.low + shift_of_b - a.high;
    float sum = 0;
    #pragma unroll
    for (int c = 0; c < 3; c++) sum += square(fmaxf(fmaxf(below[c], above[c]), 0));
    return sum;
  }

  // Along one axis: the places that a group reaches, and how many there are in the cell.
  struct Window {
    int low, high, cell;
  };

  Window window_of(GroupBounds own, int3 reach, int bits, int axis) {
    return {own.first[axis] - reach[axis], own.last[axis] + reach[axis], 1 << bits};
  }

  // The first of the pieces from `first` up to `end` whose first or last atom has a place of at least `place`.
  int first_reaching(const int2 spans(n), int first, int end, int place, bool by_last) {
    while (first < end) {
      const int middle = (first + end) / 2;
      if ((by_last ? spans(middle).y : spans(middle).x) < place) first = middle + 1;
      else end = middle;
    }
    return first;
  }

  // The range of those pieces that meet the window, once they are moved by `shift` cells.
  int2 meeting(const int2 spans(n), int first, int end, Window window, int shift) {
    const int low = window.low - shift * window.cell, high = window.high - shift * window.cell;
    if (high < 0 || low >= window.cell) return make_int2(0, 0);
    first = first_reaching(spans, first, end, low, true);
    return make_int2(first, first_reaching(spans, first, end, high + 1, false));
  }
]]

local tally = "atomic unsigned long long tally(TALLIES)"

-- Atom a excludes the atoms in `excluded` from first_excluded(a) up to first_excluded(a + 1).
local first_excluded, excluded = "const int first_excluded(natoms + 1)", "const int excluded(exclusion_count)"

kernel "bound_groups" {
  doc = [[
    Finds the bounds of each group, and clears its count of neighbours. Along each axis, `keys` are the sorted keys, and
    `starts` the first slots of the slabs, columns or groups, with zeros past their end. The span of such a piece is its
    first and last place.
  ]],
  args = {
    "int group_size", "int bits", "const float4 xq(slots)", "const int order(natoms)", "const int3 places(natoms)",
    "const unsigned keys(3, natoms)", "const int starts(3, groups + 1)", "GroupBounds bounds(groups)",
    "int2 spans(3, groups)", "int neighbour_counts(groups)",
  },
  range = "group < groups", lanes = "lane < 4",
  body = [[
    float3 low = {INFINITY, INFINITY, INFINITY}, high = -low;
    int3 first = {1 << 30, 1 << 30, 1 << 30}, last = {0, 0, 0};
    for (int slot = group * group_size + lane; slot < min((group + 1) * group_size, natoms); slot += 4) {
      const float4 x = xq(slot);
      const int3 place = places(order(slot));
      #pragma unroll
      for (int c = 0; c < 3; c++) {
        low[c] = fminf(low[c], x[c]);
        high[c] = fmaxf(high[c], x[c]);
        first[c] = min(first[c], place[c]);
        last[c] = max(last[c], place[c]);
      }
    }
    first = warp_min(first);
    last = warp_max(last);
    const GroupBounds whole = {joined(warp_min(low), 0), joined(warp_max(high), 0),
                               make_int4(first.x, first.y, first.z, 0), make_int4(last.x, last.y, last.z, 0)};
    if (lane == 0) {
      bounds(group) = whole;
      neighbour_counts(group) = 0;
    }

    const int axis = lane, piece = group, place_mask = (1 << bits) - 1;
    if (axis < 3 && starts(axis, piece + 1) > 0)
      spans(axis, piece) = make_int2(keys(axis, starts(axis, piece)) & place_mask,
                                     keys(axis, starts(axis, piece + 1) - 1) & place_mask);
  ]],
}

kernel "bound_exclusions" {
  doc = [[
    Finds the squared distance from each slot past which no atom is excluded or coincident, so that pack_words seldom
    has to look. `slack` is the most that rounding can change a distance.
  ]],
  args = {
    "float cutoff", "float slack", "const float4 xq(slots)", "const float4 shifts(J_SHIFTS)", "const int order(natoms)",
    "const int slot_of(natoms)", first_excluded, excluded, "float excluded_range2(slots)", tally,
  },
  range = "slot < slots",
  body = [[
    if (slot >= natoms) {
      excluded_range2(slot) = INFINITY;
      return;
    }
    // The force kernels compute an excluded pair only within the cut-off, and must find it so after rounding too.
    const float limit2 = square(cutoff * (1 - 1e-5f));
    const int atom = order(slot);
    float farthest2 = square(COINCIDENT);
    for (int k = first_excluded(atom); k < first_excluded(atom + 1); k++) {
      const float4 apart = xq(slot_of(excluded(k))) - xq(slot);
      float r2 = length2(xyz(apart));
      for (int shift = 0; shift < SHIFTS && r2 >= limit2; shift++) r2 = length2(xyz(apart + shifts(shift)));
      if (r2 >= limit2) atomic_max(tally(TALLY_DISTANT_PAIR), pair_of(atom, excluded(k)));
      farthest2 = fmaxf(farthest2, r2);
    }
    excluded_range2(slot) = square(sqrtf(farthest2) + slack);
  ]],
}

kernel "find_neighbours" {
  doc = [[
    Lists the groups whose bounds come within `radius` of each group's, as the words of their first atoms. Of two
    groups, the one that comes first along the axes lists the other. `reach` is the radius in places.
  ]],
  args = {
    "float radius", "int3 reach", "int bits", "int group_size", "int slabs", "int slab_columns",
    "const int2 spans(3, groups)", "const int starts(3, groups + 1)", "const int column_of(groups)",
    "const GroupBounds bounds(groups)", "const float4 shifts(J_SHIFTS)", "atomic int neighbour_counts(groups)",
    "unsigned neighbours(groups, room)",
  },
  -- In a liquid, a group sees about 4 slabs of 8 columns, and a lane takes one of each. All lanes count through
  -- the same shifts, which keeps them together.
  range = "group < groups", lanes = "lane < 32",
  body = [[
    const GroupBounds own = bounds(group);
    const Window x = window_of(own, reach, bits, 0), y = window_of(own, reach, bits, 1);
    const Window z = window_of(own, reach, bits, 2);
    const int own_column = column_of(group), own_slab = own_column / slab_columns;
    for (int a = 0; a <= 1; a++) {
      const int2 in_slabs = meeting(spans(0, _), a == 0 ? own_slab : 0, slabs, x, a);
      for (int slab = in_slabs.x + lane / 8; slab < in_slabs.y; slab += 4) {
        const bool is_own_slab = a == 0 && slab == own_slab;
        for (int b = -1; b <= 1; b++) {
          if (is_own_slab && b < 0) continue;
          const int first_column = is_own_slab && b == 0 ? own_column : slab * slab_columns;
          const int2 in_columns = meeting(spans(1, _), first_column, (slab + 1) * slab_columns, y, b);
          for (int column = in_columns.x + lane % 8; column < in_columns.y; column += 8) {
            const bool is_own_column = is_own_slab && b == 0 && column == own_column;
            const int first = starts(1, column) / group_size;
            const int end = (starts(1, column + 1) + group_size - 1) / group_size;
            for (int c = -1; c <= 1; c++) {
              if (is_own_column && c < 0) continue;
              const int first_group = is_own_column && c == 0 ? group : first;
              const int2 in_groups = meeting(spans(2, _), first_group, end, z, c);
              const int shift = 9 * c + 3 * b + a + NO_SHIFT;
              for (int from = in_groups.x; from < in_groups.y; from += 32) {
                // One add finds room for a run of neighbours, which also keeps their atoms together in the list.
                unsigned near = 0;
                #pragma unroll 1
                for (int k = 0; k < min(in_groups.y - from, 32); k++)
                  if (gap2(own, bounds(from + k), shifts(shift)) < square(radius)) near |= 1u << k;
                if (!near) continue;
                for (int k = atomic_add(neighbour_counts(group), __popc(near)); near && k < room; near &= near - 1) {
                  const int other = from + __ffs(near) - 1;
                  const unsigned weight = other == group && shift == NO_SHIFT ? J_HALF_WEIGHT : 0;
                  neighbours(group, k++) = (unsigned)(other * group_size) * J_ATOM + weight + shift;
                }
              }
            }
          }
        }
      }
    }
  ]],
}

-- A group's words are sorted by what they need, and then cut into batches, each of which gets the arithmetic of its
-- most demanding word. A need is a kind and, since the lanes of a gathered batch share their clusters, a set of those.
helpers [[
  constexpr int SETS = 3, NEEDS = PAIR_KINDS * SETS;

  // The most that any of a word's atoms has.
  enum { HAS_CHARGES, HAS_LJ, HAS_EXCLUSIONS, CONTENTS };

  bool is_lj(float2 lj) { return lj.x + lj.y > 0; }

  // The sets run first, both, second, and then back again for charges, so that like sets meet.
  int need_of(int kind, unsigned clusters) {
    const int set = clusters == 3 ? 1 : clusters == 1 ? 0 : 2;
    return kind * SETS + (kind == PAIRS_CHARGES ? 2 - set : set);
  }

  unsigned clusters_of(int need) {
    const int set = need / SETS == PAIRS_CHARGES ? 2 - need % SETS : need % SETS;
    return set == 1 ? 3 : set == 0 ? 1 : 2;
  }
]]

-- The square of a distance is |a|^2 + |b|^2 - 2 a.b, which takes half the instructions once a's terms are at hand.
-- Both squares are made smaller by more than all rounding can add, so no pair is lost. A word may be measured twice,
-- and must then give the same bits, so the compiler is left no choice of what to fuse.
helpers [[
  float plus_square(float sum, float3 x) { return fmaf(fmaf(x.x, x.x, fmaf(x.y, x.y, x.z * x.z)), 1 - 2e-6f, sum); }

  float4 terms_of(float3 a) { return joined(-2 * a, plus_square(0, a)); }

  float sum_terms(float4 a, float3 b) { return fmaf(a.x, b.x, fmaf(a.y, b.y, fmaf(a.z, b.z, a.w))); }
]]

-- Declares the thread's `word` of neighbour n, and what measure_word finds out: the `clusters` in its range, its
-- `need`, and for each of its atoms the bits of the group's atoms that it is `excluded_by`.
local take_word = [=[
      const int k = n * PER_GROUP + thread % PER_GROUP;
      const unsigned word = neighbours(group, n) + thread % PER_GROUP * J_SIZE * J_ATOM;
      unsigned clusters = 0;
      int need = 0;
      unsigned long long excluded_by[J_SIZE] = {};
]=]

local find_coincident = [=[
          #pragma unroll 1
          for (int i = 0; i < GROUP && nearest2 < square(COINCIDENT); i++)
            if (!(excluded_by[j] >> i & 1) && length2(xyz(xq(group * GROUP + i)) - shifted) < square(COINCIDENT))
              atomic_max(tally(TALLY_COINCIDENT_PAIR), pair_of(atom, order(group * GROUP + i)));
]=]

---@param check string what to do with a near atom once its exclusions are known
---@return string
local function measure_word(check)
  return [=[
      bool has_lj = false, has_exclusions = false;
      #pragma unroll
      for (int j = 0; j < J_SIZE; j++) {
        const int slot = word / J_ATOM + j;
        const float3 shifted = xyz(xq(slot) + shifts(word % J_SHIFTS)), x = shifted - origin;
        const float excluded2 = excluded_range2(slot);
        has_lj |= is_lj(lj(slot));
        float nearest2 = INFINITY;
        // Unrolled, this loop would keep the whole group in registers, and halve the warps that run at once.
        #pragma unroll 1
        for (int c = 0; c < CLUSTERS; c++) {
          float least = sum_terms(own(c * CLUSTER), x);
          #pragma unroll
          for (int i = 1; i < CLUSTER; i++) least = fminf(least, sum_terms(own(c * CLUSTER + i), x));
          const float r2 = plus_square(least, x);
          if (r2 < square(radius)) clusters |= 1u << c;
          nearest2 = fminf(nearest2, r2);
        }
        if (nearest2 > excluded2) continue;

        // Every slot excludes itself, an empty one too.
        if (slot / GROUP == group) excluded_by[j] = 1ull << slot % GROUP;
        if (slot < natoms) {
          const int atom = order(slot);
          #pragma unroll 1
          for (int e = first_excluded(atom); e < first_excluded(atom + 1); e++) {
            const int other = slot_of(excluded(e));
            if (other / GROUP == group) excluded_by[j] |= 1ull << other % GROUP;
          }
]=] .. check .. [=[
        }
        has_exclusions |= excluded_by[j] != 0;
      }
      if (word / J_ATOM >= natoms) clusters = 0;
      need = needs(has_exclusions ? HAS_EXCLUSIONS : has_lj ? HAS_LJ : HAS_CHARGES, clusters);
]=]
end

-- Makes `word` the group's word number `at`.
local store_word = [=[
      const int batch = (unsigned)at / WORDS, column = (unsigned)at % WORDS;
      words(first + batch, column) = word;
      #if GATHERED
      if (batch < general_count) exclusions(first_general + batch, column) = excluded_by[0];
      #else
      ((unsigned char *)&pairs(first + batch))[column] = clusters;
      for (int i = 0; i < CLUSTER && batch < general_count; i++) {
        #pragma unroll
        for (int j = 0; j < J_SIZE; j++) {
          unsigned bits = 0;
          for (int c = 0; c < CLUSTERS; c++) bits |= (excluded_by[j] >> (c * CLUSTER + i) & 1) << c;
          ((unsigned char *)&exclusions(first_general + batch, i * J_SIZE + j))[column] = bits;
        }
      }
      #endif
]=]

kernel "pack_words" {
  doc = [[
    Writes the list of nonbonded_gathered or nonbonded_clusters. A block goes through the words of its group's
    neighbours twice: to count those of each need, and to put them in place. It keeps what it measured the first time,
    but for words that have exclusions or find no room. Each group gets `parts` items.
  ]],
  options = { GATHERED = { false, true } },
  defines = {
    GROUP = "(GATHERED ? 12 : 64)", CLUSTER = "(GATHERED ? 6 : 8)", J_SIZE = "(GATHERED ? 1 : 4)",
    WORDS = "(GATHERED ? 32 : 4)", CLUSTERS = "(GROUP / CLUSTER)", KEPT = 2048,
    PER_GROUP = "(GROUP / J_SIZE)", THREADS = 96, -- A thread keeps to one of the words that each neighbour has.
  },
  args = {
    "float radius", "int parts", "const float4 xq(groups * GROUP)", "const float2 lj(groups * GROUP)",
    "const float excluded_range2(groups * GROUP)", "const float4 shifts(J_SHIFTS)", "const int order(natoms)",
    "const int slot_of(natoms)", first_excluded, excluded, "const int neighbour_counts(groups)",
    "const unsigned neighbours(groups, room)", "PairItem items(groups * parts)", "unsigned words(batches, WORDS)",
    "unsigned pairs(batches)", "unsigned exclusions(general_batches, 32)", tally,
  },
  grid = { "groups" }, block = { "THREADS" }, min_blocks = "GATHERED ? 16 : 12",
  shared = {
    "float4 own(GROUP)", "unsigned char needs(CONTENTS, 1 << CLUSTERS)", "short kept(KEPT)", "atomic int next(NEEDS)",
    "int starts(NEEDS + 1)", "long long firsts(2)",
  },
  body = [[
    const int group = blockIdx.x, thread = threadIdx.x, neighbour_count = min(neighbour_counts(group), room);
    const float3 origin = xyz(xq(group * GROUP));
    if (thread < GROUP) own(thread) = terms_of(xyz(xq(group * GROUP + thread)) - origin);
    if (thread < NEEDS) next(thread) = 0;

    // A word's need follows from its content and its clusters, so the block tabulates it. A lane takes one cluster.
    const int cluster = min(warp_lane(), CLUSTERS - 1);
    int last_lj = -1;
    for (int i = 0; i < CLUSTER; i++)
      if (is_lj(lj(group * GROUP + cluster * CLUSTER + i))) last_lj = i;
    const unsigned with_lj = warp_ballot(last_lj >= 0);
    const unsigned with_trailing_lj = warp_ballot(last_lj >= (GATHERED ? CLUSTER / 2 : 0));
    #pragma unroll 1
    for (int entry = thread; entry < CONTENTS << CLUSTERS; entry += THREADS) {
      const int content = entry >> CLUSTERS, clusters = entry % (1 << CLUSTERS);
      const int kind = content == HAS_EXCLUSIONS                         ? PAIRS_GENERAL
                       : content == HAS_CHARGES || !(clusters & with_lj) ? PAIRS_CHARGES
                       : clusters & with_trailing_lj                     ? PAIRS_LJ
                                                                         : PAIRS_LEADING_LJ;
      needs(content, clusters) = GATHERED ? need_of(kind, clusters) : kind * SETS;
    }
    block_sync();

    for (int n = thread / PER_GROUP; n < neighbour_count; n += THREADS / PER_GROUP) {
  ]] .. take_word .. measure_word(find_coincident) .. [[
      if (clusters) next(need)++;
      if (k < KEPT) kept(k) = has_exclusions ? -1 : need << 8 | (int)clusters;
    }
    block_sync();

    #define BATCHES_BEFORE(need) ((starts(need) + WORDS - 1) / WORDS)
    if (thread == 0) {
      starts(0) = 0;
      for (int need = 0; need < NEEDS; need++)
        starts(need + 1) = starts(need) + atomic_exchange(next(need), starts(need));
      firsts(0) = atomic_add(tally(TALLY_BATCHES), BATCHES_BEFORE(NEEDS));
      firsts(1) = atomic_add(tally(TALLY_GENERAL_BATCHES), BATCHES_BEFORE(SETS));
      if (neighbour_counts(group) > room) atomic_max(tally(TALLY_NEIGHBOURS), neighbour_counts(group));
    }
    block_sync();
    const int count = BATCHES_BEFORE(NEEDS), general_count = BATCHES_BEFORE(SETS);
    if (firsts(0) + count > batches || firsts(1) + general_count > general_batches) return;
    const int first = firsts(0), first_general = firsts(1);

    for (int n = thread / PER_GROUP; n < neighbour_count; n += THREADS / PER_GROUP) {
  ]] .. take_word .. [[
      if (k < KEPT && kept(k) >= 0) {
        clusters = kept(k) & 255;
        need = kept(k) >> 8;
      } else {
  ]] .. measure_word("") .. [[
      }
      if (!clusters) continue;
      const int at = atomic_add(next(need), 1);
  ]] .. store_word .. [[
    }

    // The last batch is filled up with the group's own atoms, far away.
    if (starts(NEEDS) + thread < count * WORDS) {
      const int at = starts(NEEDS) + thread;
      const unsigned word = (unsigned)(group * GROUP + thread * J_SIZE % GROUP) * J_ATOM + FAR_SHIFT;
      const unsigned long long excluded_by[J_SIZE] = {};
      #if !GATHERED
      const unsigned clusters = 0;
      #endif
  ]] .. store_word .. [[
    }

    #if GATHERED
    for (int batch = thread; batch < count; batch += THREADS) {
      unsigned clusters = 0;
      for (int need = 0; need < NEEDS; need++)
        if (max(starts(need), batch * WORDS) < min(starts(need + 1), (batch + 1) * WORDS))
          clusters |= clusters_of(need);
      pairs(first + batch) = clusters;
    }
    #endif

    for (int part = thread; part < parts; part += THREADS) {
      const int from = count * part / parts, to = count * (part + 1) / parts;
      PairItem item = {{}, first + from, first_general + from, group};
      #pragma unroll
      for (int kind = 0; kind < PAIR_KINDS; kind++) item.end[kind] = first + min(BATCHES_BEFORE((kind + 1) * SETS), to);
      items(group * parts + part) = item;
    }
  ]],
}

-- Three atoms in a row, of which the first two exclude each other, in a box of 3.
for _, case in ipairs {
  { name = "an excluded pair across a face of the box", second = -1.4, ranges = { 0.09, 0.09, 1e-10 }, distant = 0 },
  { name = "an excluded pair that has come apart", second = 0, distant = 1 },
} do
  local shifts = {}
  for s = 0, 31 do shifts[s + 1] = { s < 27 and 3 * (s % 3 - 1) or 0, 0, 0, 0 } end
  test(case.name) {
    kernel = "bound_exclusions",
    given = {
      cutoff = 1, slack = 0, shifts = shifts, xq = { { 1.3, 0, 0, 0 }, { case.second, 0, 0, 0 }, { 1, 0, 0, 0 } },
      order = { 0, 1, 2 }, slot_of = { 0, 1, 2 }, first_excluded = { 0, 1, 2, 2 }, excluded = { 1, 0 },
    },
    expect = { excluded_range2 = case.ranges, tally = { 0, 0, 0, case.distant, 0 } },
  }
end
