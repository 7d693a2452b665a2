// Atomics on wide elements: thread i applies its own value to each element that row i of a table names.
// The values are small whole numbers, so that sums are exact in any order and a single lost update shows.
#include "arrays.cuh"
#include "locks.cuh"
#include "peers.h"

#include "big_atomics.h"
#include "storages.h"

namespace {

using GeneratedLaunch = ww_status (*)(ww_stream, const ww_view *idx, const ww_view *x, const ww_view *v);

template <int fields> struct alignas(fields % 2 ? 8 : 16) Doubles { double field[fields]; };

struct Add {
  template <int fields> __device__ Doubles<fields> operator()(Doubles<fields> old, const Doubles<fields> &x) const {
    for (int k = 0; k < fields; k++) old.field[k] += x.field[k];
    return old;
  }
};

struct KeepGreater {
  __device__ Doubles<4> operator()(const Doubles<4> &old, const Doubles<4> &x) const {
    return x.field[0] > old.field[0] ? x : old;
  }
};

// Each protocol applies `mine` to v[target]. Whole warps call it.
template <class Operation> struct UnderLock {
  unsigned *locks;
  template <class T> __device__ void operator()(T *v, int target, const T &mine) const {
    update_under_lock(locks, v + target, [&](const T &old) { return Operation()(old, mine); });
  }
};

struct AddByCas128 {
  __device__ void operator()([[maybe_unused]] Doubles<2> *v, [[maybe_unused]] int target,
                             [[maybe_unused]] const Doubles<2> &mine) const {
#if __CUDA_ARCH__ >= 900
    const double2 first = __ldcg(reinterpret_cast<double2 *>(v + target));
    Doubles<2> seen = {{first.x, first.y}}, expected;
    do {
      expected = seen;
      seen = atomicCAS(v + target, expected, Add()(expected, mine));
    } while (seen.field[0] != expected.field[0] || seen.field[1] != expected.field[1]);
#endif
  }
};

struct AddFields {
  template <int fields> __device__ void operator()(Doubles<fields> *v, int target, const Doubles<fields> &mine) const {
    for (int k = 0; k < fields; k++) atomicAdd(&v[target].field[k], mine.field[k]);
  }
};

// The warp's 32 elements are laid end to end, and each lane adds every 32nd field, so neighbours share a request.
struct AddFieldsAcrossLanes {
  template <int fields> __device__ void operator()(Doubles<fields> *v, int target, const Doubles<fields> &mine) const {
#pragma unroll
    for (int step = 0; step < fields; step++) {
      const int slot = 32 * step + threadIdx.x % 32, owner = slot / fields, field = slot % fields;
      double value = 0;
#pragma unroll
      for (int k = 0; k < fields; k++) {
        const double owners = __shfl_sync(0xffffffff, mine.field[k], owner);
        if (k == field) value = owners;
      }
      atomicAdd(&v[__shfl_sync(0xffffffff, target, owner)].field[field], value);
    }
  }
};

template <class T, class Protocol>
__global__ void update_twin(const int *__restrict__ idx, const T *__restrict__ x, T *v, int n, int m,
                            Protocol protocol) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const T mine = x[i];
  for (int j = 0; j < m; j++) protocol(v, __ldcs(idx + i + size_t(j) * n), mine);
}

// The threads are a multiple of 32.
struct Pattern {
  int threads, updates;
  bool one_element;
};
constexpr Pattern SPREAD = {100000, 100, false}, ONE_ELEMENT = {4096, 1, true};

template <int fields> struct Updates {
  using Element = Doubles<fields>;

  Updates(Row &row, Pattern pattern)
      : row(row), n(pattern.threads), m(pattern.updates), idx(n, m, 0, 1000), x(n * fields), v(n * fields),
        locks(TWIN_LOCKS) {
    if (pattern.one_element) check(cudaMemsetAsync(idx.data, 0, idx.count * sizeof(int), stream()));
    draw_values();
  }

  // Each thread's key, its first field, is unlike any other's.
  void draw_values() {
    fill(x.data, x.count, [] __device__(size_t i) { return double((random_bits(16, i) >> 54 << 20) + i + 1); });
  }

  template <class Protocol> void add_twin(const std::string &name, Protocol protocol) {
    for (const int block : {64, 256})
      row.add(TWIN, name + ", " + shape_of(block), [this, block, protocol] {
        update_twin<<<blocks_for(n, block), block, 0, stream()>>>(idx.data, reinterpret_cast<Element *>(x.data),
                                                                  reinterpret_cast<Element *>(v.data), n, m, protocol);
      });
  }

  void add_generated(const char *contender, GeneratedLaunch launch) {
    const ww_view x_view = ww_view_1d(x.data, WW_STRUCT(Element), n),
                  v_view = ww_view_1d(v.data, WW_STRUCT(Element), n);
    row.add(contender, "", [this, launch, x_view, v_view] { check(launch(stream(), &idx.view, &x_view, &v_view)); });
  }

  void add_kokkos_sum() {
    if constexpr (kokkos::available)
      row.add(KOKKOS, "", [this] { kokkos::atomic_add(fields, idx.data, x.data, v.data, n, m); });
  }

  void run() { row.run({v.data, WW_F64, v.count, 0, 0}); }

  Row &row;
  const int n, m;
  const Neighbours idx;
  const Array<double> x, v;
  const Array<unsigned> locks;
};

bool has_cas128() {
  cudaFuncAttributes attributes;
  check(cudaFuncGetAttributes(&attributes, update_twin<Doubles<2>, AddByCas128>));
  return attributes.ptxVersion >= 90;
}

template <int fields> void atomic_row(Row &row, GeneratedLaunch launch, Pattern pattern) {
  Updates<fields> updates(row, pattern);
  updates.add_twin("lock", UnderLock<Add>{updates.locks.data});
  if constexpr (fields == 2)
    if (has_cas128()) updates.add_twin("128-bit CAS", AddByCas128());
  updates.add_generated(GENERATED, launch);
  if constexpr (fields == 4) {
    updates.add_generated("device", add4_by_device_launch);
    updates.add_generated("constant", add4_by_constant_launch);
  }
  updates.add_kokkos_sum();
  updates.run();
}

template <int fields> void accumulate_row(Row &row, GeneratedLaunch launch, Pattern pattern) {
  Updates<fields> updates(row, pattern);
  updates.add_twin("field by field", AddFields());
  updates.add_twin("across lanes", AddFieldsAcrossLanes());
  updates.add_generated(GENERATED, launch);
  updates.add_kokkos_sum();
  updates.run();
}

// Every launch starts from zeros: with the winners already in place, no update would have anything to write.
void keep_greater_row(Row &row) {
  Updates<4> updates(row, SPREAD);
  row.before_each_launch(
      [&] { check(cudaMemsetAsync(updates.v.data, 0, updates.v.count * sizeof(double), stream())); });
  updates.add_twin("lock", UnderLock<KeepGreater>{updates.locks.data});
  updates.add_generated(GENERATED, keep_greater_launch);
  if constexpr (kokkos::available)
    row.add(KOKKOS, "",
            [&] { kokkos::keep_greater(updates.idx.data, updates.x.data, updates.v.data, updates.n, updates.m); });
  updates.run();
}

} // namespace

void add_atomic_workloads(Workloads &workloads) {
  using Run = void (*)(Row &, GeneratedLaunch, Pattern);
  const auto add = [&](const char *name, const std::string &element, Run run, GeneratedLaunch launch, Pattern pattern) {
    const char *const where =
        pattern.one_element ? "4096 threads add to one element of " : "10^7 adds to 10^5 elements of ";
    workloads.push_back({name, where + element, [=](Row &row) { run(row, launch, pattern); }});
  };
  add("atomic_add2", "2 doubles", atomic_row<2>, add2_launch, SPREAD);
  add("atomic_add3", "3 doubles", atomic_row<3>, add3_launch, SPREAD);
  add("atomic_add4", "4 doubles", atomic_row<4>, add4_launch, SPREAD);
  workloads.push_back({"atomic_keep_greater", "10^7 updates of 10^5 records of 32 bytes", keep_greater_row});
  add("accumulate2", "2 doubles", accumulate_row<2>, accumulate2_launch, SPREAD);
  add("accumulate3", "3 doubles", accumulate_row<3>, accumulate3_launch, SPREAD);
  add("accumulate4", "4 doubles", accumulate_row<4>, accumulate4_launch, SPREAD);
  add("contended_add2", "2 doubles", atomic_row<2>, add2_launch, ONE_ELEMENT);
  add("contended_add4", "4 doubles", atomic_row<4>, add4_launch, ONE_ELEMENT);
  add("contended_accumulate4", "4 doubles", accumulate_row<4>, accumulate4_launch, ONE_ELEMENT);
}
