/* Does the runs that `warpwright test` lists in a job file. It knows nothing of values or layouts: it copies bytes to
 * the device, calls launchers, and copies bytes back for the tool to judge.
 *
 * Both files consist of words, which are int64_t, and blobs, which are a word and that many bytes.
 *
 *   job       seconds for each run, count, run...
 *   run       count, view..., count, call...
 *   view      blob label with its NUL, type, layout, rank, (extent, stride)..., alignment, bytes, is wanted back,
 *             blob content (empty for zeros)
 *   call      function, count, argument...
 *   argument  the index of a view, or -1; blob value (empty for a view, and for NULL)
 *
 *   results   outcome of finding the device, then for each run: outcome, blob... for the views that are wanted back
 *   outcome   status, blob message
 *
 * Each run's results are flushed, so the tool reads them as they come, and the first run without them is the one that
 * crashed or hung. */
#include <warpwright/test.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ALLOCATION_ALIGNMENT = 256 };

typedef struct {
  const ww_test_module *module;
  const char *next; /* in the job, which the tool has just written and which is trusted */
  FILE *results;
} runner;

typedef struct {
  const char *bytes;
  int64_t size;
} blob;

typedef struct {
  ww_view view;       /* what launchers get */
  ww_view allocation; /* with room for the alignment */
  int64_t bytes;
  bool is_wanted;
} test_view;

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

static void write_blob(runner *self, const void *bytes, int64_t size) {
  fwrite(&size, sizeof size, 1, self->results);
  if (size > 0) fwrite(bytes, 1, (size_t)size, self->results);
}

static void write_outcome(runner *self, ww_status status) {
  const int64_t word = status;
  const char *message = status == WW_OK ? "" : ww_error_message();
  fwrite(&word, sizeof word, 1, self->results);
  write_blob(self, message, (int64_t)strlen(message));
}

/* Here and below, the job is read on after a failure, and `status` only decides whether anything is done. */
static ww_status set_up_view(runner *self, test_view *made, ww_status status) {
  ww_view *view = &made->view;
  view->label = read_blob(self).bytes;
  view->type = self->module->types[read_word(self)];
  view->layout = (ww_layout)read_word(self);
  view->rank = (int)read_word(self);
  for (int d = 0; d < view->rank; d++) {
    view->extent[d] = read_word(self);
    view->stride[d] = read_word(self);
  }
  const int64_t alignment = read_word(self);
  made->bytes = read_word(self);
  made->is_wanted = read_word(self) != 0;
  const blob content = read_blob(self);

  const int64_t slack = alignment > ALLOCATION_ALIGNMENT ? alignment : 0;
  made->allocation = ww_view_1d(NULL, WW_U8, made->bytes + slack);
  made->allocation.label = view->label;
  if (status == WW_OK) status = ww_view_alloc(&made->allocation);
  if (status != WW_OK) return status;
  view->data = made->allocation.data;
  if (slack) view->data = (char *)view->data + -(uintptr_t)view->data % (uintptr_t)alignment;

  if (content.size == 0) return WW_OK;
  const ww_view to = ww_view_1d(view->data, WW_U8, content.size);
  const ww_view from = ww_view_on_host(ww_view_1d(content.bytes, WW_U8, content.size));
  return ww_view_copy(NULL, &to, &from);
}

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

/* A view that cannot be read comes back empty. */
static void write_view(runner *self, const test_view *made) {
  const ww_view from = ww_view_1d(made->view.data, WW_U8, made->bytes);
  ww_view mirror = {0};
  const bool is_read =
      made->view.data && ww_view_mirror(&mirror, &from) == WW_OK && ww_view_copy(NULL, &mirror, &from) == WW_OK;
  write_blob(self, mirror.data, is_read ? made->bytes : 0);
  ww_view_free(&mirror);
}

/* False if the device has faulted, after which CUDA fails every call of this process. */
static bool run(runner *self) {
  const int64_t view_count = read_word(self);
  test_view views[view_count + 1];
  memset(views, 0, sizeof views);

  ww_status status = WW_OK;
  for (int64_t i = 0; i < view_count; i++) status = set_up_view(self, &views[i], status);
  for (int64_t calls = read_word(self); calls > 0; calls--) status = call(self, views, status);
  const ww_status device_status = ww_synchronize(NULL);
  fflush(stdout); /* What the kernels printed goes before the verdict. */
  write_outcome(self, device_status != WW_OK ? device_status : status);

  for (int64_t i = 0; i < view_count; i++) {
    if (views[i].is_wanted) write_view(self, &views[i]);
    ww_view_free(&views[i].allocation);
  }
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
  let_alarm_end_the_process();
  ww_device_info device;
  const ww_status status = ww_device_describe(&device);
  write_outcome(self, status);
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
  runner self = {module, bytes, bytes ? fopen(results, "wb") : NULL};
  bool is_written = false;
  if (self.results) {
    run_all(&self);
    is_written = !ferror(self.results);
    is_written &= fclose(self.results) == 0;
  }
  free(bytes);
  return is_written ? EXIT_SUCCESS : EXIT_FAILURE;
}
