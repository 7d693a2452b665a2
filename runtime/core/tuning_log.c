/* Writes the log that docs/tuning.md describes. Each line is one write to a file opened for appending, so threads and
 * processes can share a log, and a program that crashes loses nothing. */
#include "tuning_log.h"

#include "context.h"
#include "error.h"
#include "geometry.h"
#include "host.h"
#include "settings.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define LOG_HEADER "warpwright-log 1\n"

enum { NAME_SIZE = 128 };

/* The latest choice from a set, by one thread. It has copies of the names, as their module may be unloaded. */
typedef struct choice {
  struct choice *older;
  pthread_t thread;
  char set[NAME_SIZE];
  char variant[NAME_SIZE];
  int64_t size;
} choice;

static pthread_mutex_t log_mutex = PTHREAD_MUTEX_INITIALIZER;
static choice *newest_choice;
static bool lost_a_choice;
static int log_file = -1;

static _Thread_local struct {
  bool open;
  bool timed;
  int64_t start;
  char set[NAME_SIZE];
  char label[NAME_SIZE];
} mark;

/* The choice of a schedule, for the launches that follow it on this thread. */
static _Thread_local struct {
  char kernel[NAME_SIZE];
  char fields[2 * NAME_SIZE]; /* those that the lines of these launches have after the name of the schedule */
  int64_t size;
} scheduled;

static void copy_name(char to[NAME_SIZE], const char *from) {
  snprintf(to, NAME_SIZE, "%s", from);
  for (char *c = to; *c; c++)
    if (iscntrl((unsigned char)*c)) *c = '_';
}

static bool is_from_set(const choice *made, const char *set) { return strncmp(made->set, set, NAME_SIZE - 1) == 0; }

/* The link to the calling thread's choice from `set`, or the NULL at the end of the list. */
static choice **link_to_own_choice(const char *set) {
  choice **link = &newest_choice;
  while (*link && !(is_from_set(*link, set) && pthread_equal((*link)->thread, pthread_self()))) link = &(*link)->older;
  return link;
}

void ww_log_choice(const ww_variant_set *set, int variant, int64_t size) {
  pthread_mutex_lock(&log_mutex);
  choice **link = link_to_own_choice(set->name);
  choice *made = *link;
  if (made)
    *link = made->older;
  else
    made = ww_host_allocate(sizeof *made);
  if (made) {
    *made = (choice){.older = newest_choice, .thread = pthread_self(), .size = size};
    copy_name(made->set, set->name);
    copy_name(made->variant, set->variants[variant]);
    newest_choice = made;
  } else {
    lost_a_choice = true;
  }
  pthread_mutex_unlock(&log_mutex);
}

void ww_log_schedule(const ww_variant_set *set, int64_t size, int preferred, const bool *legal) {
  char *next = scheduled.fields;
  const char *end = next + sizeof scheduled.fields, *separator = "\t";
  next += snprintf(next, sizeof scheduled.fields, "%.127s", set->variants[preferred]);
  for (int i = 0; i < set->variant_count && next < end; i++) {
    if (legal && !legal[i]) continue;
    next += snprintf(next, (size_t)(end - next), "%s%s", separator, set->variants[i]);
    separator = ",";
  }
  copy_name(scheduled.kernel, set->name);
  scheduled.size = size;
}

/* The calling thread's, or else any thread's: one thread may select for the others. */
static choice latest_choice(const char *set) {
  pthread_mutex_lock(&log_mutex);
  const choice *found = *link_to_own_choice(set);
  for (const choice *other = newest_choice; other && !found; other = other->older)
    if (is_from_set(other, set)) found = other;
  const choice latest = found ? *found : (choice){.variant = "-"};
  pthread_mutex_unlock(&log_mutex);
  return latest;
}

static ww_status write_text(int file, const char *text) {
  const size_t length = strlen(text);
  if (file >= 0) errno = ENOSPC; /* what a short write means */
  if (file >= 0 && write(file, text, length) == (ssize_t)length) return WW_OK;
  return ww_fail(WW_ERROR_SETTING, "cannot write the WW_TUNE_LOG file %s: %s", ww_log_path(), strerror(errno));
}

static ww_status append_holding_mutex(const char *line) {
  if (lost_a_choice) {
    lost_a_choice = false;
    return ww_fail(WW_ERROR_MEMORY, "the host was out of memory for the tuning log");
  }
  if (log_file < 0) {
    const int file = open(ww_log_path(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    const ww_status status = write_text(file, LOG_HEADER);
    if (status != WW_OK && file >= 0) close(file);
    WW_TRY(status);
    log_file = file;
  }
  return write_text(log_file, line);
}

static ww_status append(const char *line) {
  pthread_mutex_lock(&log_mutex);
  const ww_status status = append_holding_mutex(line);
  pthread_mutex_unlock(&log_mutex);
  return status;
}

ww_status ww_launch_and_log(const ww_launch *launch, ww_work work, int capability, int64_t size, int cache) {
  /* The choice is used up, since the kernel's next launch may have options under which there is none to make. */
  const char *schedule_name = launch->kernel->schedule ? launch->kernel->schedule : "plain";
  const bool is_scheduled =
      strcmp(schedule_name, "plain") != 0 || strncmp(scheduled.kernel, launch->kernel->name, NAME_SIZE - 1) == 0;
  scheduled.kernel[0] = '\0';
  ww_queue queue;
  WW_TRY(ww_backend_queue_of(launch->stream, &queue));
  if (queue.capturing || mark.open) return work.submit(work.argument);
  int64_t nanoseconds;
  WW_TRY(ww_backend_time(launch->stream, work, &nanoseconds));

  const ww_kernel *kernel = launch->kernel;
  const ww_variant_set *set = kernel->set;
  char percentage[16];
  snprintf(percentage, sizeof percentage, "%d", cache);
  char schedule[4 * NAME_SIZE] = "";
  if (is_scheduled) {
    snprintf(schedule, sizeof schedule, "\t%.127s\t%s", schedule_name, scheduled.fields);
    size = scheduled.size;
  }
  char line[1536];
  snprintf(line, sizeof line,
           "kernel\t%d\t%.255s\t%.255s\t%.255s\t%" PRId64 "\t%" PRId64 "\t%" PRId64 "\t%s\t%s\t%" PRId64 "%s\n",
           capability, kernel->name, set ? set->name : "-", set ? set->variants[kernel->variant] : "-",
           set ? latest_choice(set->name).size : 0, size, ww_volume(launch->block),
           kernel->traits & WW_KERNEL_OPEN_BLOCK ? "open" : "fixed",
           ww_cache_word(cache) ? ww_cache_word(cache) : percentage, nanoseconds, schedule);
  return append(line);
}

ww_status ww_work_begin(ww_stream stream, const char *set, const char *label) {
  if (!set || !label) return ww_refuse(__func__, "the set or the label is NULL");
  if (mark.open) return ww_refuse(__func__, "marks do not nest, and this thread has one open");
  WW_TRY(ww_settings_check());
  ww_queue queue = {0};
  if (ww_log_path()) WW_TRY(ww_backend_queue_of(stream, &queue));
  mark.timed = ww_log_path() && !queue.capturing;
  if (mark.timed) {
    WW_TRY(ww_backend_wait(stream));
    copy_name(mark.set, set);
    copy_name(mark.label, label);
    mark.start = ww_host_nanoseconds();
  }
  mark.open = true;
  return WW_OK;
}

ww_status ww_work_end(ww_stream stream) {
  if (!mark.open) return ww_refuse(__func__, "this thread has no mark open");
  mark.open = false;
  if (!mark.timed) return WW_OK;
  WW_TRY(ww_backend_wait(stream));
  const int64_t nanoseconds = ww_host_nanoseconds() - mark.start;
  ww_context *context;
  WW_TRY(ww_context_current(&context));
  const choice chosen = latest_choice(mark.set);
  char line[1024];
  snprintf(line, sizeof line, "work\t%d\t%s\t%s\t%s\t%" PRId64 "\t0\t0\t-\t-\t%" PRId64 "\n",
           context->hardware.info.capability, mark.label, mark.set, chosen.variant, chosen.size, nanoseconds);
  return append(line);
}
