/* Runs the kernel of specs/localsum.lua and checks every sum against a plain loop on the host. The same source links
 * against either back end. */
#include "localsum.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { COLUMNS = 64, DEFAULT_REACH = 250, LARGEST_NUMBER = 100000000 };

typedef struct {
  ww_view idx, src, dest;
} Arrays;

static void check(ww_status status) {
  if (status == WW_OK) return;
  fprintf(stderr, "localsum: %s\n", ww_error_message());
  exit(EXIT_FAILURE);
}

static void usage(FILE *to, int status) {
  fprintf(to,
          "usage: localsum [ROWS [REACH]]\n"
          "Sums %d values for each row, gathered from within REACH (%d) of it. Both are from 1 to %d.\n",
          COLUMNS, DEFAULT_REACH, LARGEST_NUMBER);
  exit(status);
}

static int number(const char *text) {
  char *end;
  errno = 0;
  const long value = strtol(text, &end, 10);
  if (errno || *end || value < 1 || value > LARGEST_NUMBER) usage(stderr, 2);
  return (int)value;
}

static Arrays allocate(int n, ww_space space) {
  Arrays arrays = {
      .idx = {.label = "idx", .type = WW_I32, .layout = WW_LAYOUT_LEFT, .rank = 2, .extent = {n, COLUMNS}},
      .src = {.label = "src", .type = WW_F64, .rank = 1, .extent = {n}},
      .dest = {.label = "dest", .type = WW_F64, .rank = 1, .extent = {n}},
  };
  arrays.idx.space = arrays.src.space = arrays.dest.space = space;
  check(ww_view_alloc(&arrays.idx));
  check(ww_view_alloc(&arrays.src));
  check(ww_view_alloc(&arrays.dest));
  return arrays;
}

static void release(Arrays *arrays) {
  check(ww_view_free(&arrays->idx));
  check(ww_view_free(&arrays->src));
  check(ww_view_free(&arrays->dest));
}

/* Knuth's linear congruential generator, so that every run has the same input. */
static int random_below(int limit) {
  static uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (int)((state >> 33) % (unsigned)limit);
}

static void draw_input(const Arrays *host, int n, int reach) {
  int *idx = host->idx.data;
  double *src = host->src.data;
  for (int i = 0; i < n; i++) src[i] = 0.5 + random_below(1000) / 1000.0;
  for (int j = 0; j < COLUMNS; j++)
    for (int i = 0; i < n; i++) *idx++ = ((i + random_below(2 * reach) - reach) % n + n) % n;
}

static int count_wrong_sums(const Arrays *host, int n) {
  const int *idx = host->idx.data;
  const double *src = host->src.data, *dest = host->dest.data;
  int wrong = 0;
  for (int i = 0; i < n; i++) {
    double sum = 0, magnitude = 0;
    for (int j = 0; j < COLUMNS; j++) {
      const double v = src[idx[i + (size_t)j * n]], term = v * v + 0.5 * (n - COLUMNS) * v;
      sum += term;
      magnitude += fabs(term);
    }
    if (!(fabs(dest[i] - sum) <= 1e-12 * magnitude)) wrong++;
  }
  return wrong;
}

static double microseconds(void) {
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  return 1e6 * (double)now.tv_sec + 1e-3 * (double)now.tv_nsec;
}

/* Returns the mean time of a launch, in microseconds. */
static double launch(const Arrays *device, int times) {
  const double start = microseconds();
  for (int i = 0; i < times; i++) check(localsum_launch(NULL, &device->idx, &device->src, &device->dest));
  check(ww_synchronize(NULL));
  return (microseconds() - start) / times;
}

int main(int argc, char **argv) {
  if (argc == 2 && (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h"))) usage(stdout, EXIT_SUCCESS);
  if (argc > 3) usage(stderr, 2);
  int n = argc > 1 ? number(argv[1]) : 0;
  const int reach = argc > 2 ? number(argv[2]) : DEFAULT_REACH;

  ww_device_info info;
  check(ww_device_describe(&info));
  if (n == 0) n = info.is_gpu ? 1000000 : 100000;

  Arrays host = allocate(n, WW_SPACE_HOST), device = allocate(n, WW_SPACE_DEVICE);
  draw_input(&host, n, reach);
  check(ww_view_copy(NULL, &device.idx, &host.idx));
  check(ww_view_copy(NULL, &device.src, &host.src));

  launch(&device, 1); /* the first launch also loads the kernel */
  const double time = launch(&device, info.is_gpu ? 100 : 3);

  check(ww_view_copy(NULL, &host.dest, &device.dest));
  const int wrong = count_wrong_sums(&host, n);
  printf("%s: %d x %d indices, reach %d, %.1f us a launch\n", info.name, n, COLUMNS, reach, time);
  printf("%d of %d sums match the host's\n", n - wrong, n);

  release(&host);
  release(&device);
  return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
