/* Lets heat spread through a box that is split over MPI ranks in all three dimensions, with the kernel of
 * specs/stencil.lua. Each rank keeps its part on a device of its own, inside a layer of halo cells. A face of that is a
 * slice of the view, and ww_view_copy packs it for MPI whatever its strides. The result does not depend on the split.
 */
#include "stencil.h"

#include <inttypes.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RANK = 3, LARGEST_NUMBER = 10000 };

typedef struct {
  MPI_Comm ranks;
  int64_t whole[RANK], first[RANK], count[RANK]; /* the box's cells; this part's first, and how many it has */
  ww_view field, next;                           /* the part and its halo, now and a step later */
  ww_view outgoing[RANK], incoming[RANK];        /* a face for each dimension, on the host */
} Part;

static void check(ww_status status) {
  if (status == WW_OK) return;
  fprintf(stderr, "halo: %s\n", ww_error_message());
  MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

static bool is_first_rank(void) {
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank == 0;
}

/* For what all ranks find alike. */
static void stop(FILE *to, int status, const char *message) {
  if (is_first_rank()) fputs(message, to);
  MPI_Finalize();
  exit(status);
}

static void usage(FILE *to, int status) {
  stop(to, status,
       "usage: mpiexec -n RANKS halo [NZ NY NX [STEPS]]\n"
       "Lets heat spread through a box of that many cells. Each number is from 1 to 10000.\n");
}

static int number(const char *text) {
  char *end;
  const long value = strtol(text, &end, 10);
  if (*end || value < 1 || value > LARGEST_NUMBER) usage(stderr, 2);
  return (int)value;
}

/* The ranks of one machine take its devices in turn. */
static void select_device(void) {
  MPI_Comm machine;
  int rank, devices;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &rank);
  MPI_Comm_free(&machine);
  check(ww_device_count(&devices));
  check(ww_device_select(devices ? rank % devices : 0));
}

static void split_box(Part *part) {
  int size, rank, parts[RANK] = {0}, periodic[RANK] = {0}, place[RANK];
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Dims_create(size, RANK, parts);
  MPI_Cart_create(MPI_COMM_WORLD, RANK, parts, periodic, 0, &part->ranks);
  MPI_Comm_rank(part->ranks, &rank);
  MPI_Cart_coords(part->ranks, rank, RANK, place);
  for (int d = 0; d < RANK; d++) {
    if (parts[d] > part->whole[d]) stop(stderr, 2, "halo: the box is too small for so many ranks\n");
    part->first[d] = part->whole[d] * place[d] / parts[d];
    part->count[d] = part->whole[d] * (place[d] + 1) / parts[d] - part->first[d];
  }
}

static ww_view face(const Part *part, int dimension, int64_t index) {
  ww_view plane;
  check(ww_view_slice(&plane, &part->field, dimension, index, index + 1));
  return plane;
}

static ww_view without_halo(const Part *part) {
  ww_view inner = part->field;
  for (int d = 0; d < RANK; d++) {
    const ww_view outer = inner;
    check(ww_view_slice(&inner, &outer, d, 1, part->count[d] + 1));
  }
  return inner;
}

/* New memory is zero, and the halo at the box's own walls stays so. */
static void allocate(Part *part) {
  part->field = part->next = ww_view_3d(NULL, WW_F64, part->count[0] + 2, part->count[1] + 2, part->count[2] + 2);
  check(ww_view_alloc(&part->field));
  check(ww_view_alloc(&part->next));
  for (int d = 0; d < RANK; d++) {
    const ww_view plane = face(part, d, 0);
    check(ww_view_mirror(&part->outgoing[d], &plane));
    check(ww_view_mirror(&part->incoming[d], &plane));
  }
}

static void release(Part *part) {
  check(ww_view_free(&part->field));
  check(ww_view_free(&part->next));
  for (int d = 0; d < RANK; d++) {
    check(ww_view_free(&part->outgoing[d]));
    check(ww_view_free(&part->incoming[d]));
  }
  MPI_Comm_free(&part->ranks);
}

/* The number in the whole box of the part's cell `i`; both count in C order. */
static int64_t cell_number(const Part *part, int64_t i) {
  const int64_t *count = part->count, *first = part->first;
  const int64_t z = first[0] + i / count[2] / count[1], y = first[1] + i / count[2] % count[1];
  return (z * part->whole[1] + y) * part->whole[2] + first[2] + i % count[2];
}

static void set_first_heat(const Part *part, const ww_view *host) {
  double *heat = host->data;
  for (int64_t i = 0, cells = ww_view_count(host); i < cells; i++) heat[i] = (double)(cell_number(part, i) * 37 % 101);
  const ww_view inner = without_halo(part);
  check(ww_view_copy(NULL, &inner, host));
}

/* Sends the outermost cells to the neighbour in `direction`, and fills the halo on the other side. */
static void shift(const Part *part, int d, int direction) {
  const int64_t last = part->count[d];
  const ww_view edge = face(part, d, direction > 0 ? last : 1), halo = face(part, d, direction > 0 ? 0 : last + 1);
  const int cells = (int)ww_view_count(&edge);
  int from, to;
  MPI_Cart_shift(part->ranks, d, direction, &from, &to);
  if (to != MPI_PROC_NULL) check(ww_view_copy(NULL, &part->outgoing[d], &edge));
  MPI_Sendrecv(part->outgoing[d].data, cells, MPI_DOUBLE, to, 0, part->incoming[d].data, cells, MPI_DOUBLE, from, 0,
               part->ranks, MPI_STATUS_IGNORE);
  if (from != MPI_PROC_NULL) check(ww_view_copy(NULL, &halo, &part->incoming[d]));
}

static void step(Part *part) {
  for (int d = 0; d < RANK; d++) {
    shift(part, d, 1);
    shift(part, d, -1);
  }
  check(stencil_launch(NULL, &part->field, &part->next, 0.4, 0.1));
  const ww_view earlier = part->field;
  part->field = part->next;
  part->next = earlier;
}

/* The checksum is an integer sum, which no order changes, of each cell's bits weighted by its place. */
static void report(const Part *part, const ww_view *host) {
  const ww_view inner = without_halo(part);
  check(ww_view_copy(NULL, host, &inner));
  const double *heat = host->data;
  double total = 0;
  uint64_t checksum = 0, bits;
  for (int64_t i = 0, cells = ww_view_count(host); i < cells; i++) {
    memcpy(&bits, &heat[i], sizeof bits);
    checksum += bits * (2 * (uint64_t)cell_number(part, i) + 1);
    total += heat[i];
  }
  MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_DOUBLE, MPI_SUM, part->ranks);
  MPI_Allreduce(MPI_IN_PLACE, &checksum, 1, MPI_UINT64_T, MPI_SUM, part->ranks);
  if (is_first_rank()) printf("heat %.4f\nchecksum %016" PRIx64 "\n", total, checksum);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  if (argc == 2 && (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h"))) usage(stdout, EXIT_SUCCESS);
  if (argc != 1 && argc != 4 && argc != 5) usage(stderr, 2);
  Part part = {0};
  for (int d = 0; d < RANK; d++) part.whole[d] = argc > 1 ? number(argv[1 + d]) : 64;
  const int steps = argc > 4 ? number(argv[4]) : 20;

  split_box(&part);
  select_device();
  allocate(&part);
  ww_view host;
  const ww_view inner = without_halo(&part);
  check(ww_view_mirror(&host, &inner));

  set_first_heat(&part, &host);
  for (int i = 0; i < steps; i++) step(&part);
  report(&part, &host);

  check(ww_view_free(&host));
  release(&part);
  MPI_Finalize();
  return EXIT_SUCCESS;
}
