// The workloads as other libraries run them. Pointers are to device memory, and all work goes into stream().
#pragma once

#include "harness.h"

struct CsrMatrix {
  int rows, entries;
  const int *rowptr, *column;
  const double *value;
};

// Each of these allocates its scratch memory once, outside the launch that it returns.
Launch cub_dot(const double *x, const double *y, int n, double *total);
Launch cub_scan(const int64_t *from, int64_t *to, int n);
Launch cub_histogram(const float *x, int n, float low, float high, unsigned *counts, int bins);
Launch cusparse_spmv(const CsrMatrix &a, const double *x, double *y, int algorithm);

namespace kokkos {

// Calls go under `if constexpr (kokkos::available)`, so that they need no definition in a build without Kokkos.
constexpr bool available = BENCH_HAS_KOKKOS;

// Returns the version.
std::string start();
void stop();

void localsum(const int *idx, const double *src, double *dest, int n, int m);
// A tile of zeros leaves the choice to Kokkos.
void stencil(const double *u, double *v, int n, int tile_x, int tile_y, int tile_z);
void triad(double *a, const double *b, const double *c, double scale, int n);
void dot(const double *x, const double *y, int n, double *total);
void spmv(const CsrMatrix &a, const double *x, double *y, int rows_per_team, int lanes);
void scan(const int64_t *from, int64_t *to, int n);
// The elements of x and v have `fields` doubles each.
void atomic_add(int fields, const int *idx, const double *x, double *v, int n, int m);
void keep_greater(const int *idx, const double *x, double *v, int n, int m);

} // namespace kokkos
