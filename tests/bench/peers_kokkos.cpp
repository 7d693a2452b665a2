// The workloads in Kokkos, as its guides would have them, over unmanaged views of the benchmark's own arrays.
// They are in one file because each file that includes Kokkos takes long to compile.
#include "peers.h"

#include <Kokkos_Core.hpp>

#include <optional>

namespace kokkos {

template <class Data, unsigned traits = 0>
using View =
    Kokkos::View<Data, Kokkos::LayoutLeft, Kokkos::CudaSpace, Kokkos::MemoryTraits<Kokkos::Unmanaged | traits>>;

static std::optional<Kokkos::Cuda> space;

static auto range(int n) { return Kokkos::RangePolicy<Kokkos::Cuda, Kokkos::IndexType<int>>(*space, 0, n); }

std::string start() {
  Kokkos::initialize();
  space.emplace(stream());
  return std::to_string(KOKKOS_VERSION_MAJOR) + "." + std::to_string(KOKKOS_VERSION_MINOR) + "." +
         std::to_string(KOKKOS_VERSION_PATCH);
}

void stop() {
  space.reset();
  Kokkos::finalize();
}

void localsum(const int *idx_data, const double *src_data, double *dest_data, int n, int m) {
  const View<const int **> idx(idx_data, n, m);
  const View<const double *, Kokkos::RandomAccess> src(src_data, n);
  const View<double *> dest(dest_data, n);
  Kokkos::parallel_for(
      range(n), KOKKOS_LAMBDA(int i) {
        double sum = 0;
        for (int j = 0; j < m; j++) {
          const double v = src(idx(i, j));
          sum += v * v + 0.5 * (n * v - m * v);
        }
        dest(i) = sum;
      });
}

void stencil(const double *u_data, double *v_data, int n, int tile_x, int tile_y, int tile_z) {
  const View<const double ***> u(u_data, n, n, n);
  const View<double ***> v(v_data, n, n, n);
  const Kokkos::MDRangePolicy<Kokkos::Cuda, Kokkos::Rank<3>> interior(*space, {1, 1, 1}, {n - 1, n - 1, n - 1},
                                                                      {tile_x, tile_y, tile_z});
  Kokkos::parallel_for(
      interior, KOKKOS_LAMBDA(int x, int y, int z) {
        v(x, y, z) = 0.4 * u(x, y, z) + 0.1 * (u(x - 1, y, z) + u(x + 1, y, z) + u(x, y - 1, z) + u(x, y + 1, z) +
                                               u(x, y, z - 1) + u(x, y, z + 1));
      });
}

void triad(double *a_data, const double *b_data, const double *c_data, double scale, int n) {
  const View<double *> a(a_data, n);
  const View<const double *> b(b_data, n), c(c_data, n);
  Kokkos::parallel_for(
      range(n), KOKKOS_LAMBDA(int i) { a(i) = b(i) + scale * c(i); });
}

void dot(const double *x_data, const double *y_data, int n, double *total) {
  const View<const double *> x(x_data, n), y(y_data, n);
  Kokkos::parallel_reduce(
      range(n), KOKKOS_LAMBDA(int i, double &sum) { sum += x(i) * y(i); }, View<double>(total));
}

void spmv(const CsrMatrix &a, const double *x_data, double *y_data, int rows_per_team, int lanes) {
  const int rows = a.rows;
  const View<const int *> rowptr(a.rowptr, rows + 1), column(a.column, a.entries);
  const View<const double *> value(a.value, a.entries);
  const View<const double *, Kokkos::RandomAccess> x(x_data, rows);
  const View<double *> y(y_data, rows);
  using Teams = Kokkos::TeamPolicy<Kokkos::Cuda>;
  Kokkos::parallel_for(
      Teams(*space, (rows + rows_per_team - 1) / rows_per_team, rows_per_team, lanes),
      KOKKOS_LAMBDA(const Teams::member_type &team) {
        const int row = team.league_rank() * team.team_size() + team.team_rank();
        if (row >= rows) return;
        double total = 0;
        Kokkos::parallel_reduce(
            Kokkos::ThreadVectorRange(team, rowptr(row), rowptr(row + 1)),
            [&](int k, double &sum) { sum += value(k) * x(column(k)); }, total);
        Kokkos::single(Kokkos::PerThread(team), [&] { y(row) = total; });
      });
}

void scan(const int64_t *from_data, int64_t *to_data, int n) {
  const View<const int64_t *> from(from_data, n);
  const View<int64_t *> to(to_data, n);
  Kokkos::parallel_scan(
      range(n), KOKKOS_LAMBDA(int i, int64_t &sum, bool is_final) {
        if (is_final) to(i) = sum;
        sum += from(i);
      });
}

template <int fields> struct alignas(fields % 2 ? 8 : 16) Sums {
  double field[fields];

  KOKKOS_FUNCTION Sums operator+(Sums other) const {
    for (int k = 0; k < fields; k++) other.field[k] += field[k];
    return other;
  }
};

// Kokkos has no atomic update by a function of the user's, but its atomic_max takes any type that has an order.
struct alignas(16) Record {
  double key, payload[3];

  KOKKOS_FUNCTION bool operator<(const Record &other) const { return key < other.key; }
  KOKKOS_FUNCTION bool operator>(const Record &other) const { return key > other.key; }
};

template <class T> void update(const int *idx_data, const double *x_data, double *v_data, int n, int m) {
  const View<const int **> idx(idx_data, n, m);
  const View<const T *> x(reinterpret_cast<const T *>(x_data), n);
  const View<T *> v(reinterpret_cast<T *>(v_data), n);
  Kokkos::parallel_for(
      range(n), KOKKOS_LAMBDA(int i) {
        const T mine = x(i);
        for (int j = 0; j < m; j++) {
          T *const element = &v(idx(i, j));
          if constexpr (std::is_same_v<T, Record>)
            Kokkos::atomic_max(element, mine);
          else
            Kokkos::atomic_add(element, mine);
        }
      });
}

void atomic_add(int fields, const int *idx, const double *x, double *v, int n, int m) {
  (fields == 2 ? update<Sums<2>> : fields == 3 ? update<Sums<3>> : update<Sums<4>>)(idx, x, v, n, m);
}

void keep_greater(const int *idx, const double *x, double *v, int n, int m) { update<Record>(idx, x, v, n, m); }

} // namespace kokkos
