/* The results come from a process in which a faulty kernel may have written anywhere, so every length is checked. */
#include "cli/test/job.h"

#include "cli/test/driver.h"

#include <string.h>

/* Of ww_status, whose numbers never change. The tool does not depend on the runtime's headers. */
enum { RUNTIME_OK = 0, RUNTIME_ERROR_VARIANT = 2 };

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
  add_blob(job, view->content, view->size);
}

static int64_t view_place(const Run *run, const char *name) {
  for (size_t i = 0; name && i < run->views.count; i++)
    if (strcmp(run->views.items[i]->name, name) == 0) return (int64_t)i;
  return -1;
}

static void add_run(Buffer *job, const ModuleContract *contract, const Run *run) {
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

Buffer job_encode(Arena *arena, const ModuleContract *contract, RunList runs, int seconds) {
  Buffer job = {.arena = arena};
  add_word(&job, seconds);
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

/* Returns the message, or NULL where the results end. */
static const char *take_outcome(Cursor *cursor, size_t *status) {
  size_t length;
  const char *message = take_word(cursor, status) ? take_blob(cursor, &length) : NULL;
  return message ? arena_string(cursor->arena, message, length) : NULL;
}

static bool take_run(Cursor *cursor, Run *run) {
  size_t status, size;
  run->message = take_outcome(cursor, &status);
  if (!run->message) return false;
  FOR_EACH (view, run->views) {
    if (!(*view)->expected) continue;
    const char *bytes = take_blob(cursor, &size);
    if (!bytes) return false;
    if (size == (*view)->size) map_put(cursor->arena, &run->results, (*view)->name, bytes);
  }
  const bool is_illegal = status == RUNTIME_ERROR_VARIANT && run_is_forced(run);
  run->outcome = status == RUNTIME_OK ? OUTCOME_DONE : is_illegal ? OUTCOME_ILLEGAL : OUTCOME_ERROR;
  return true;
}

void job_decode(const Buffer *results, RunList runs, JobProgress *progress) {
  Cursor cursor = {results->arena, buffer_text(results) + progress->bytes_used, results->length - progress->bytes_used};
  if (!progress->has_started) {
    size_t status;
    const char *message = take_outcome(&cursor, &status);
    if (!message) return;
    progress->has_started = true;
    progress->no_device = status == RUNTIME_OK ? NULL : message;
    progress->bytes_used = results->length - cursor.left;
  }
  while (progress->finished < runs.count && take_run(&cursor, runs.items[progress->finished])) {
    progress->finished++;
    progress->bytes_used = results->length - cursor.left;
  }
}
