/* Each kind of team has a function that settles the block, the size of a team and the parts of a row. They share three
 * aims: a thread has a whole batch of loads in flight, the device is full, and few threads have to meet. */
#include "teams.h"

#include "error.h"
#include "host.h"
#include "occupancy.h"

#include <limits.h>
#include <stdlib.h>

static int64_t KNOB(const char *name, int64_t usual) {
  const char *text = getenv(name);
  return text ? atoll(text) : usual;
}

enum {
  WARP = 32,
  MOST_THREADS = 1024,
  SECTOR_LANES = 2,         /* whose packs fill a sector of memory */
  BATCHES_OF_PART = 4,      /* at least, so that a part is worth its meeting */
  BATCHES_BEFORE_PARTS = 8, /* a block makes so many in the time of another launch */
  WAVES_OF_PARTS = 4,       /* so that the last wave's idle places cost little */
};

/* What a kind of team decides. */
typedef struct formation {
  int64_t rows, parts;
  int size, block;
} formation;

static int64_t count_of(const ww_range *axis) { return axis->end - axis->begin; }

/* The least power of two from `least` on that is at least `wanted`, but no more than `most`. */
static int power_of_two(int64_t wanted, int least, int most) {
  int power = least;
  while (power < wanted && 2 * power <= most) power *= 2;
  return power;
}

static int largest_block(const ww_team_work *work, int wanted) {
  return power_of_two(wanted, WARP, work->binary->max_threads);
}

static int64_t resident_blocks(const ww_team_work *work, int block, int64_t dynamic_shared) {
  return (int64_t)work->hardware->info.multiprocessors *
         ww_resident_blocks(work->hardware, work->binary, block, (size_t)dynamic_shared);
}

static int64_t resident_threads(const ww_team_work *work) {
  return (int64_t)work->hardware->info.multiprocessors * work->hardware->threads_per_multiprocessor;
}

/* Enough threads to take `trips` in one batch each. */
static int covering_team(const ww_team_work *work, int64_t trips, int most) {
  const ww_team_code *code = &work->kernel->teams;
  const int least = code->pack > 1 ? (int)KNOB("K_LEAST", SECTOR_LANES) : 2 * SECTOR_LANES;
  return power_of_two(ww_divide_up(trips, code->batch), power_of_two(trips / code->pack, 1, least), most);
}

static formation form_wide(const ww_team_work *work, int64_t rows, int64_t trips) {
  const ww_kernel *kernel = work->kernel;
  const int block = largest_block(work, (int)KNOB("K_WIDE_BLOCK", kernel->block[0]));
  const bool stacks_rows = (kernel->traits & WW_KERNEL_NEIGHBOURS) && rows >= block / WARP;
  const int size = rows == 1 ? block : covering_team(work, trips, stacks_rows ? (int)KNOB("K_STACK", WARP) : block);
  return (formation){rows, ww_divide_up(trips, (int64_t)size * kernel->teams.batch), size, block};
}

static formation form_tiles(const ww_team_work *work, int64_t counts[]) {
  int64_t tiles = 1;
  for (int a = 0; a < work->rank; a++) {
    if (a < 2) counts[a] = ww_divide_up(counts[a], work->kernel->teams.tile[a]);
    tiles *= counts[a];
  }
  return (formation){tiles, 1, work->kernel->block[0], work->kernel->block[0]};
}

static bool gains_from_parts(const ww_team_work *work, int size) {
  const ww_team_code *code = &work->kernel->teams;
  return code->phases > 0 && work->trips >= (int64_t)size * code->batch * (code->phases > 1 ? BATCHES_BEFORE_PARTS : 2);
}

static int64_t parts_for(const ww_team_work *work, int size, int64_t wanted) {
  const int64_t most = work->trips / ((int64_t)size * work->kernel->teams.batch * BATCHES_OF_PART);
  return ww_larger(ww_smaller(wanted, most), 1);
}

/* A row that is read again stays in L1 if its team is large, since fewer rows are then under way. */
static formation form_rows(const ww_team_work *work, int64_t rows) {
  const ww_kernel *kernel = work->kernel;
  const bool rereads = kernel->traits & WW_KERNEL_REREADS;
  const int usual = largest_block(work, (int)KNOB("K_ROWS_BLOCK", kernel->block[0])),
            most = largest_block(work, (int)KNOB("K_MOST", MOST_THREADS));
  int size = covering_team(work, work->trips / KNOB("K_BATCHES", 1), rereads ? most : usual);
  while (size < most && rows * size < resident_threads(work) / 2 && (int64_t)size * kernel->teams.pack < work->trips)
    size *= 2;

  const int64_t few_rows = rereads ? work->hardware->info.multiprocessors / 2 : 2 * resident_blocks(work, most, 0);
  if (rows >= few_rows || !gains_from_parts(work, size)) return (formation){rows, 1, size, size > WARP ? size : usual};
  const int64_t wanted = KNOB("K_WAVES", WAVES_OF_PARTS) * resident_blocks(work, usual, 0) / rows;
  return (formation){rows, parts_for(work, usual, wanted), usual, usual};
}

/* One block puts all the parts of its rows together, so there is only one wave of them. */
static formation form_columns(const ww_team_work *work, int64_t rows) {
  enum { LINE_OF_ROWS = 128 }; /* adjacent rows whose elements make a good run in memory */
  const ww_team_code *code = &work->kernel->teams;
  int block = largest_block(work, (int)KNOB("K_COLUMN_BLOCK", work->kernel->block[0]));
  const int64_t resident = resident_blocks(work, block, 0);
  int width = power_of_two(rows, 1, WARP);
  const bool has_parts = gains_from_parts(work, block / width) && ww_divide_up(rows, width) < resident;
  if (has_parts) width = power_of_two(rows, 1, (int)KNOB("K_LINE", LINE_OF_ROWS));
  while (width < block && ww_divide_up(rows, width) > resident) width *= 2;

  const int size = power_of_two(ww_divide_up(work->trips, code->batch / 2 + 1), 1, block / width);
  block = (int)ww_larger((int64_t)size * width, ww_smaller(block, 4L * WARP));
  return (formation){
      rows, has_parts ? parts_for(work, size, KNOB("K_COLUMN_WAVES", 1) * resident / ww_divide_up(rows, width)) : 1,
      size, block};
}

static formation form_ragged(const ww_team_work *work, int64_t rows, ww_ragged_shape *shape) {
  enum { BATCHES_OF_TEAM = 4, BATCHES_OF_WARP = 16 };
  const int batch = work->kernel->teams.batch,
            block = largest_block(work, (int)KNOB("K_RAGGED_BLOCK", work->kernel->block[0]));
  const int size = power_of_two(ww_divide_up(work->trips * KNOB("K_MEAN", 4) / 4, batch), SECTOR_LANES, WARP);
  const int64_t seekers = ww_smaller(rows, KNOB("K_SEEKERS", 2) * work->hardware->info.multiprocessors);
  shape->seekers = (unsigned)seekers;
  shape->rows_of_seeker = (unsigned)ww_smaller(ww_divide_up(rows, seekers), block);
  shape->rows_of_warp =
      (unsigned)power_of_two(rows * WARP / (WAVES_OF_PARTS * resident_threads(work)), WARP / size, WARP);
  shape->most_of_warp = WARP * batch * (int)KNOB("K_OF_WARP", BATCHES_OF_WARP);
  shape->most_of_team = (int)ww_smaller(size * batch * KNOB("K_OF_TEAM", BATCHES_OF_TEAM), shape->most_of_warp);
  return (formation){rows, 1, size, block};
}

/* `counts` become those that a row's number counts through. */
static formation form(const ww_team_work *work, int64_t counts[], ww_teams *teams) {
  const int64_t indices = ww_count_indices(work->axes, work->rank);
  for (int a = 0; a < work->rank; a++) counts[a] = count_of(&work->axes[a]);
  switch (work->kernel->teams.kind) {
  case WW_TEAMS_WIDE:
    for (int a = 1; a < work->rank; a++) counts[a - 1] = counts[a];
    return form_wide(work, indices / count_of(work->axes), count_of(work->axes));
  case WW_TEAMS_FLAT: return form_wide(work, 1, indices);
  case WW_TEAMS_TILES: return form_tiles(work, counts);
  case WW_TEAMS_ROWS: return form_rows(work, indices);
  case WW_TEAMS_COLUMNS: return form_columns(work, indices);
  case WW_TEAMS_RAGGED: return form_ragged(work, indices, &teams->ragged);
  default: return (formation){indices, 1, 1, largest_block(work, (int)KNOB("K_SERIAL_BLOCK", work->kernel->block[0]))};
  }
}

static unsigned log2_up(unsigned value) { return value > 1 ? 32 - (unsigned)__builtin_clz(value - 1) : 0; }

/* The method is Granlund and Montgomery's, from "Division by invariant integers using multiplication". */
static ww_divisor divisor_of(int64_t value) {
  const unsigned shift = log2_up((unsigned)value);
  const uint64_t excess = ((uint64_t)1 << shift) - (uint64_t)value;
  return (ww_divisor){(unsigned)value, (unsigned)((excess << 32) / (uint64_t)value + 1), shift};
}

/* A copy pays once a block has a few updates for each of its words. */
static unsigned count_copies(const ww_team_work *work, const formation *formed, int64_t blocks) {
  enum { BYTES_OF_THREAD = 32 };
  const int64_t room = (int64_t)(work->hardware->info.shared_per_block - work->binary->static_shared);
  const int64_t updates = ww_saturated_product(ww_count_indices(work->axes, work->rank), ww_larger(work->trips, 1));
  const int64_t worth = updates / blocks, bytes = work->copy_bytes;
  if (bytes <= 0 || bytes > room || bytes > 4 * worth) return 0;
  const int64_t budget = ww_smaller(ww_smaller(KNOB("K_COPY", BYTES_OF_THREAD) * formed->block, worth), room);
  return (unsigned)power_of_two(formed->block, 1, (int)ww_larger(budget / bytes, 1));
}

static int64_t count_units(const ww_team_work *work, const formation *formed, const ww_ragged_shape *ragged) {
  if (work->kernel->teams.kind == WW_TEAMS_RAGGED)
    return ragged->seekers + ww_divide_up(formed->rows, (int64_t)ragged->rows_of_warp * (formed->block / WARP));
  return ww_saturated_product(ww_divide_up(formed->rows, formed->block / formed->size), formed->parts);
}

ww_status ww_form_teams(const ww_team_work *work, ww_team_launch *launch) {
  const ww_kernel *kernel = work->kernel;
  ww_teams *teams = &launch->teams;
  int64_t counts[WW_MAX_RANK];
  const formation formed = form(work, counts, teams);
  const int64_t units = count_units(work, &formed, &teams->ragged);
  if (formed.rows > INT_MAX || units > INT_MAX)
    return ww_fail(WW_ERROR_ARGUMENT, "the range is too large for the schedule %s", kernel->schedule);

  teams->units = (unsigned)units;
  teams->rows = (unsigned)formed.rows;
  teams->size_shift = (int)log2_up((unsigned)formed.size);
  teams->parts = divisor_of(formed.parts);
  for (int a = 0; a + 1 < work->rank; a++) teams->axes[a] = divisor_of(ww_smaller(counts[a], INT_MAX));
  launch->block = formed.block;
  launch->blocks = units;
  launch->phases = formed.parts > 1 ? (int)ww_larger(kernel->teams.phases, 1) : 1;

  /* More blocks than one wave would only add partial results, or copies to merge. */
  if (kernel->traits & WW_KERNEL_COPIES) {
    teams->copies = count_copies(work, &formed, ww_smaller(units, resident_blocks(work, formed.block, 0)));
    launch->dynamic_shared = teams->copies * work->copy_bytes;
  }
  if (teams->copies || kernel->reduce_bytes)
    launch->blocks = ww_smaller(units, resident_blocks(work, formed.block, launch->dynamic_shared));
  return WW_OK;
}
