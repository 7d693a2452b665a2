/* Does the runs that `warpwright test`, `bench` or `tune` lists in a job file. It knows little of values or layouts: it
 * puts data on the device, calls launchers, and copies bytes or times back for the tool to judge.
 *
 * Both files consist of words, which are int64_t, and blobs, which are a word and that many bytes.
 *
 *   job       seconds for each run, purpose, count, run...
 *   run       bytes that the calls move, count, view..., count, call...
 *   view      blob label with its NUL, type, layout, rank, (extent, stride)..., alignment, bytes, is wanted back,
 *             is reset before each repetition, blob content, seed, blob of ww_random_field; with neither, it is zeros
 *   call      function, count, argument...
 *   argument  the index of a view, or -1; blob value (empty for a view, and for NULL)
 *
 *   results   outcome of finding the device, blob its name, then for each run: choice..., 0, outcome, blob... for the
 *             views that are wanted back, and for a benchmark a blob with the ww_timing of the calls and of a copy
 *   choice    1 for a variant or 2 for a schedule, blob name of the set or kernel, blob name of the choice
 *   outcome   status, blob message
 *
 * Each run's results are flushed, so the tool reads them as they come, and the first run without them is the one that
 * crashed or hung. */
#include <warpwright/test.h>

#include "error.h"
#include "host.h"
#include "stopwatch.h"
#include "test_data.h"
#include "variants.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ALLOCATION_ALIGNMENT = 256 };

/* For tuning, the times go to the log, and a failure goes to stderr and the exit status, as in a user's program. */
typedef enum { FOR_TEST, FOR_BENCH, FOR_TUNE } purpose;

typedef struct {
  const ww_test_module *module;
  const char *next; /* in the job, which the tool has just written and which is trusted */
  FILE *results;
  purpose purpose;
  bool has_failed;
} runner;

typedef struct {
  const char *bytes;
  int64_t size;
} blob;

typedef struct {
  ww_view view;       /* what launchers get */
  ww_view allocation; /* with room for the alignment */
  ww_view original;   /* a copy of the data of a view that is reset, unless that is zeros */
  int64_t alignment, bytes;
  bool is_wanted, is_reset;
  blob content;
  ww_random_data random;
} test_view;

typedef struct {
  runner calls; /* at the count of the run's calls */
  test_view *views;
  int64_t view_count;
} test_run;

static int64_t read_word(runner *self) {
  int64_t word;
  memcpy(&word, self->next, sizeof word);
  self->next += sizeof word;
  return word;
}

static blob read_blob(runner *self) {
  const int64_t size = read_word(self);
  self->next += size;
  return (blob){self->next - size, size};
}

static void write_word(runner *self, int64_t word) { fwrite(&word, sizeof word, 1, self->results); }

static void write_blob(runner *self, const void *bytes, int64_t size) {
  write_word(self, size);
  if (size > 0) fwrite(bytes, 1, (size_t)size, self->results);
}

static void write_text(runner *self, const char *text) { write_blob(self, text, (int64_t)strlen(text)); }

/* A variant that tuning forces need not be legal in every run. */
static void write_outcome(runner *self, ww_status status) {
  write_word(self, status);
  write_text(self, status == WW_OK ? "" : ww_error_message());
  if (self->purpose != FOR_TUNE || status == WW_OK || status == WW_ERROR_VARIANT) return;
  fprintf(stderr, "%s\n", ww_error_message());
  self->has_failed = true;
}

/* Views */

static void read_view(runner *self, test_view *made) {
  ww_view *view = &made->view;
  view->label = read_blob(self).bytes;
  view->type = self->module->types[read_word(self)];
  view->layout = (ww_layout)read_word(self);
  view->rank = (int)read_word(self);
  for (int d = 0; d < view->rank; d++) {
    view->extent[d] = read_word(self);
    view->stride[d] = read_word(self);
  }
  made->alignment = read_word(self);
  made->bytes = read_word(self);
  made->is_wanted = read_word(self) != 0;
  made->is_reset = read_word(self) != 0;
  made->content = read_blob(self);
  made->random.seed = (uint64_t)read_word(self);
  const blob fields = read_blob(self);
  made->random.fields = fields.bytes;
  made->random.field_count = fields.size / (int64_t)sizeof(ww_random_field);
}

static bool needs_original(const test_view *made) {
  return made->is_reset && (made->content.size > 0 || made->random.field_count > 0);
}

static ww_status check_memory(const test_run *current) {
  int64_t needed = 0;
  for (const test_view *made = current->views; made != current->views + current->view_count; made++)
    needed = ww_saturated_sum(needed, made->bytes * (1 + needs_original(made)));
  size_t available, total;
  WW_TRY(ww_backend_memory(&available, &total));
  if ((size_t)needed <= available) return WW_OK;
  return ww_fail(WW_ERROR_MEMORY,
                 "the data needs %" PRId64
                 " bytes (%.1f GB), but the device has %zu (%.1f GB), and %.1f GB of that is free",
                 needed, 1e-9 * (double)needed, total, 1e-9 * (double)total, 1e-9 * (double)available);
}

static ww_status set_up_view(test_view *made) {
  ww_view *view = &made->view;
  const int64_t slack = made->alignment > ALLOCATION_ALIGNMENT ? made->alignment : 0;
  made->allocation = ww_view_1d(NULL, WW_U8, made->bytes + slack);
  made->allocation.label = view->label;
  WW_TRY(ww_view_alloc(&made->allocation));
  view->data = made->allocation.data;
  if (slack) view->data = (char *)view->data + -(uintptr_t)view->data % (uintptr_t)made->alignment;

  const ww_view bytes = ww_view_1d(view->data, WW_U8, made->bytes);
  const ww_view content = ww_view_on_host(ww_view_1d(made->content.bytes, WW_U8, made->content.size));
  if (made->content.size > 0) WW_TRY(ww_view_copy(NULL, &bytes, &content));
  if (made->random.field_count > 0) WW_TRY(ww_fill_at_random(view, made->bytes, &made->random));
  if (!needs_original(made)) return WW_OK;
  made->original = ww_view_1d(NULL, WW_U8, made->bytes);
  WW_TRY(ww_view_alloc(&made->original));
  return ww_view_copy(NULL, &made->original, &bytes);
}

static ww_status reset_views(const void *argument) {
  const test_run *current = argument;
  for (const test_view *made = current->views; made != current->views + current->view_count; made++) {
    if (!made->is_reset || made->bytes == 0) continue;
    if (made->original.data)
      WW_TRY(ww_backend_copy_bytes(NULL, made->view.data, made->original.data, (size_t)made->bytes));
    else
      WW_TRY(ww_backend_zero(NULL, made->view.data, (size_t)made->bytes));
  }
  return WW_OK;
}

/* A view that cannot be read comes back empty. */
static void write_view(runner *self, const test_view *made) {
  const ww_view from = ww_view_1d(made->view.data, WW_U8, made->bytes);
  ww_view mirror = {0};
  const bool is_read =
      made->view.data && ww_view_mirror(&mirror, &from) == WW_OK && ww_view_copy(NULL, &mirror, &from) == WW_OK;
  write_blob(self, mirror.data, is_read ? made->bytes : 0);
  ww_view_free(&mirror);
}

/* Calls */

/* The job is read on after a failure, and `status` only decides whether anything is done. */
static ww_status call(runner *self, const test_view *views, ww_status status) {
  const ww_test_function function = self->module->functions[read_word(self)];
  const int64_t count = read_word(self);
  const void *arguments[count + 1];
  for (int64_t i = 0; i < count; i++) {
    const int64_t view = read_word(self);
    const blob value = read_blob(self);
    arguments[i] = value.size > 0 ? value.bytes : NULL;
    if (view >= 0) arguments[i] = &views[view].view;
  }
  return status == WW_OK ? function(arguments) : status;
}

static ww_status call_all(runner *self, const test_view *views, ww_status status) {
  for (int64_t calls = read_word(self); calls > 0; calls--) status = call(self, views, status);
  return status;
}

static ww_status call_again(const void *argument) {
  const test_run *current = argument;
  runner calls = current->calls;
  return call_all(&calls, current->views, WW_OK);
}

static runner *observer;

static void write_choice(bool is_schedule, const ww_variant_set *set, int choice) {
  write_word(observer, 1 + is_schedule);
  write_text(observer, set->name);
  write_text(observer, set->variants[choice]);
}

static ww_status call_and_observe(runner *self, const test_run *current, ww_status status) {
  observer = self;
  ww_observe_choice = write_choice;
  status = call_all(self, current->views, status);
  ww_observe_choice = NULL;
  observer = NULL;
  write_word(self, 0);
  return status;
}

/* Runs */

static void free_views(const test_run *current) {
  for (int64_t i = 0; i < current->view_count; i++) {
    ww_view_free(&current->views[i].allocation);
    ww_view_free(&current->views[i].original);
  }
}

/* The views make room for the copy. */
static ww_status measure(const runner *self, const test_run *current, int64_t moved, ww_timing timings[2]) {
  const ww_work work = {call_again, current};
  ww_work reset = {NULL, current};
  for (int64_t i = 0; i < current->view_count; i++)
    if (current->views[i].is_reset) reset.submit = reset_views;
  if (self->purpose == FOR_TUNE) return ww_repeat_work(work, reset);
  WW_TRY(ww_time_work(work, reset, &timings[0]));
  free_views(current);
  return ww_time_copy(moved, reset.submit != NULL, &timings[1]);
}

/* False if the device has faulted, after which CUDA fails every call of this process. */
static bool run(runner *self) {
  const int64_t moved = read_word(self), view_count = read_word(self);
  test_view views[view_count + 1];
  memset(views, 0, sizeof views);
  for (int64_t i = 0; i < view_count; i++) read_view(self, &views[i]);
  const test_run current = {*self, views, view_count};

  ww_status status = check_memory(&current);
  for (int64_t i = 0; i < view_count && status == WW_OK; i++) status = set_up_view(&views[i]);
  status = call_and_observe(self, &current, status);
  ww_timing timings[2] = {0};
  if (status == WW_OK && self->purpose != FOR_TEST) status = measure(self, &current, moved, timings);
  const ww_status device_status = ww_synchronize(NULL);
  fflush(stdout); /* What the kernels printed goes before the verdict. */
  write_outcome(self, ww_first_failure(device_status, status));

  for (int64_t i = 0; i < view_count; i++)
    if (views[i].is_wanted) write_view(self, &views[i]);
  if (self->purpose == FOR_BENCH) write_blob(self, timings, sizeof timings);
  free_views(&current);
  return device_status == WW_OK;
}

/* A process inherits which signals are ignored or blocked. */
static void let_alarm_end_the_process(void) {
  sigset_t alarms;
  sigemptyset(&alarms);
  sigaddset(&alarms, SIGALRM);
  pthread_sigmask(SIG_UNBLOCK, &alarms, NULL);
  signal(SIGALRM, SIG_DFL);
}

static void run_all(runner *self) {
  const unsigned seconds = (unsigned)read_word(self);
  self->purpose = (purpose)read_word(self);
  let_alarm_end_the_process();
  ww_device_info device;
  const ww_status status = ww_device_describe(&device);
  write_outcome(self, status);
  write_text(self, status == WW_OK ? device.name : "");
  bool is_usable = status == WW_OK;
  for (int64_t runs = read_word(self); runs > 0 && is_usable && fflush(self->results) == 0; runs--) {
    alarm(seconds);
    is_usable = run(self);
  }
  alarm(0);
}

static char *read_job(const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file) return NULL;
  const long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : 0;
  char *bytes = size > 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)size) : NULL;
  if (bytes && fread(bytes, (size_t)size, 1, file) != 1) {
    free(bytes);
    bytes = NULL;
  }
  fclose(file);
  return bytes;
}

int ww_test_main(const ww_test_module *module, const char *job, const char *results) {
  char *bytes = read_job(job);
  runner self = {module, bytes, .results = bytes ? fopen(results, "wb") : NULL};
  bool is_written = false;
  if (self.results) {
    run_all(&self);
    is_written = !ferror(self.results);
    is_written &= fclose(self.results) == 0;
  }
  free(bytes);
  return is_written && !self.has_failed ? EXIT_SUCCESS : EXIT_FAILURE;
}
