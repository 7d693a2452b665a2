/* The results come from a process in which a faulty kernel may have written anywhere, so every length is checked. */
#include "cli/test/job.h"

#include "cli/test/driver.h"

#include <string.h>

/* Of ww_status, whose numbers never change. The tool does not depend on the runtime's headers. */
enum { RUNTIME_OK = 0, RUNTIME_ERROR_VARIANT = 2 };

enum { NO_MORE_CHOICES, CHOICE_OF_VARIANT, CHOICE_OF_SCHEDULE };

static void add_word(Buffer *job, int64_t word) { buffer_add_bytes(job, &word, sizeof word); }

static void add_blob(Buffer *job, const void *bytes, size_t size) {
  add_word(job, bytes ? (int64_t)size : 0);
  if (bytes) buffer_add_bytes(job, bytes, size);
}

static void add_view(Buffer *job, const TestView *view) {
  add_blob(job, view->name, strlen(view->name) + 1);
  add_word(job, (int64_t)view->type_index);
  add_word(job, view->layout);
  add_word(job, view->shape.rank);
  for (int d = 0; d < view->shape.rank; d++) {
    add_word(job, view->shape.extent[d]);
    add_word(job, view->shape.stride[d]);
  }
  add_word(job, (int64_t)view->alignment);
  add_word(job, (int64_t)view->size);
  add_word(job, view->expected != NULL);
  add_word(job, view->is_reset);
  add_blob(job, view->content, view->size);
  add_word(job, view->random.count ? (int64_t)view->given->random->seed : 0);
  add_blob(job, view->random.items, view->random.count * sizeof(RandomField));
}

static int64_t view_place(const Run *run, const char *name) {
  for (size_t i = 0; name && i < run->views.count; i++)
    if (strcmp(run->views.items[i]->name, name) == 0) return (int64_t)i;
  return -1;
}

static void add_run(Buffer *job, const ModuleContract *contract, const Run *run) {
  add_word(job, run->moved);
  add_word(job, (int64_t)run->views.count);
  FOR_EACH (view, run->views) add_view(job, *view);
  add_word(job, (int64_t)run->calls.count);
  FOR_EACH (call, run->calls) {
    add_word(job, (int64_t)driver_function(contract, call));
    add_word(job, (int64_t)call->arguments.count);
    FOR_EACH (argument, call->arguments) {
      add_word(job, view_place(run, argument->view));
      add_blob(job, argument->bytes, argument->size);
    }
  }
}

Buffer job_encode(Arena *arena, const ModuleContract *contract, RunList runs, Purpose purpose, int seconds) {
  Buffer job = {.arena = arena};
  add_word(&job, seconds);
  add_word(&job, purpose);
  add_word(&job, (int64_t)runs.count);
  FOR_EACH (run, runs) add_run(&job, contract, *run);
  return job;
}

/* Results */

typedef struct {
  Arena *arena;
  const char *next;
  size_t left;
} Cursor;

static const char *take(Cursor *cursor, size_t size) {
  if (size > cursor->left) return NULL;
  cursor->next += size;
  cursor->left -= size;
  return cursor->next - size;
}

static bool take_word(Cursor *cursor, size_t *word) {
  const char *bytes = take(cursor, sizeof(int64_t));
  if (bytes) memcpy(word, bytes, sizeof *word);
  return bytes != NULL;
}

static const char *take_blob(Cursor *cursor, size_t *size) {
  return take_word(cursor, size) ? take(cursor, *size) : NULL;
}

/* NULL where the results end. */
static const char *take_text(Cursor *cursor) {
  size_t length;
  const char *text = take_blob(cursor, &length);
  return text ? arena_string(cursor->arena, text, length) : NULL;
}

/* Returns the message. */
static const char *take_outcome(Cursor *cursor, size_t *status) {
  return take_word(cursor, status) ? take_text(cursor) : NULL;
}

static bool take_choices(Cursor *cursor, Run *run) {
  run->taken.count = 0;
  for (size_t kind; take_word(cursor, &kind);) {
    if (kind == NO_MORE_CHOICES) return true;
    const char *name = take_text(cursor), *choice = name ? take_text(cursor) : NULL;
    if (!choice) break;
    PUSH(cursor->arena, run->taken, (Taken){kind == CHOICE_OF_SCHEDULE, name, choice});
  }
  return false;
}

static bool take_timings(Cursor *cursor, Run *run) {
  size_t size;
  const char *bytes = take_blob(cursor, &size);
  if (!bytes || size != 2 * sizeof(Timing)) return false;
  memcpy(&run->time, bytes, sizeof(Timing));
  memcpy(&run->copy_time, bytes + sizeof(Timing), sizeof(Timing));
  return true;
}

/* The plain schedule is always legal, even where the launcher has refused the args before it came to choose. */
static bool misses_schedule(const Run *run) {
  if (!run->schedule || strcmp(run->schedule, "plain") == 0) return false;
  FOR_EACH (taken, run->taken)
    if (taken->is_schedule && strcmp(taken->choice, run->schedule) == 0) return false;
  return true;
}

static bool take_run(Cursor *cursor, Run *run, Purpose purpose) {
  size_t status, size;
  run->message = take_choices(cursor, run) ? take_outcome(cursor, &status) : NULL;
  if (!run->message) return false;
  FOR_EACH (view, run->views) {
    if (!(*view)->expected) continue;
    const char *bytes = take_blob(cursor, &size);
    if (!bytes) return false;
    if (size == (*view)->size) map_put(cursor->arena, &run->results, (*view)->name, bytes);
  }
  if (purpose == PURPOSE_BENCH && !take_timings(cursor, run)) return false;
  run->outcome = status == RUNTIME_OK ? OUTCOME_DONE : OUTCOME_ERROR;
  run->has_failed = status != RUNTIME_OK;
  if ((status == RUNTIME_ERROR_VARIANT && run_is_forced(run)) || misses_schedule(run)) run->outcome = OUTCOME_ILLEGAL;
  return true;
}

void job_decode(const Buffer *results, RunList runs, Purpose purpose, JobProgress *progress) {
  Cursor cursor = {results->arena, buffer_text(results) + progress->bytes_used, results->length - progress->bytes_used};
  if (!progress->has_started) {
    size_t status;
    const char *message = take_outcome(&cursor, &status);
    progress->device = message ? take_text(&cursor) : NULL;
    if (!progress->device) return;
    progress->has_started = true;
    progress->no_device = status == RUNTIME_OK ? NULL : message;
    progress->bytes_used = results->length - cursor.left;
  }
  while (progress->finished < runs.count && take_run(&cursor, runs.items[progress->finished], purpose)) {
    runs.items[progress->finished++]->device = progress->device;
    progress->bytes_used = results->length - cursor.left;
  }
}
