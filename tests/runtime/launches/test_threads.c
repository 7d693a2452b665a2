/* Eight host threads meet a cold runtime at once, each with a stream of its own, and then reduce, copy and update the
 * same wide elements. The memory that they share comes from whichever thread asks first. */
#include "plain.h"
#include "wide.h"

#include <warpwright/launch.h>

#include <pthread.h>
#include <stdio.h>

enum { THREADS = 8, ELEMENTS = 4, UPDATES = 64, N = ON_GPU_OR_ELSE(100000, 600), ROUNDS = ON_GPU_OR_ELSE(100, 4) };

static pthread_barrier_t start;
static ww_view shared_triples, shared_pairs, torn;

typedef struct {
  pthread_t thread;
  int number;
  ww_stream stream;
  ww_view x, total, greatest;
  char failure[1024];
} worker;

static void allocate_shared(void) {
  shared_triples = device_array(triples.type, ELEMENTS, NULL);
  shared_pairs = device_array(pairs.type, ELEMENTS, NULL);
  torn = device_scalar(WW_I32);
}

static ww_status run_round(const worker *self, int round) {
  const float value = (float)(self->number + round % 5);
  const int storage = (self->number + round) % STORAGES;
  float total = -1;
  const ww_view on_host = ww_view_on_host(ww_view_0d(&total, WW_F32));
  WW_TRY(triples.launch[storage](self->stream, UPDATES, &shared_triples, &torn));
  WW_TRY(pairs.launch[storage](self->stream, UPDATES, &shared_pairs, &torn));
  WW_TRY(ww_view_fill(self->stream, &self->x, &value));
  WW_TRY(summarise_launch(self->stream, &self->x, &self->total, &self->greatest));
  WW_TRY(ww_view_copy(self->stream, &on_host, &self->total));
  return total == value * N ? WW_OK : ww_refuse("summarise", "the total is wrong");
}

static ww_status run(worker *self) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  self->x = ww_view_1d(NULL, WW_F32, N);
  self->total = self->greatest = ww_view_0d(NULL, WW_F32);
  WW_TRY(ww_stream_create(&self->stream));
  WW_TRY(ww_view_alloc(&self->x));
  WW_TRY(ww_view_alloc(&self->total));
  WW_TRY(ww_view_alloc(&self->greatest));
  pthread_once(&once, allocate_shared);
  for (int round = 0; round < ROUNDS; round++) WW_TRY(run_round(self, round));
  return ww_stream_destroy(self->stream);
}

static void *work(void *argument) {
  worker *self = argument;
  pthread_barrier_wait(&start);
  if (run(self) != WW_OK) snprintf(self->failure, sizeof self->failure, "%s", ww_error_message());
  return NULL;
}

TEST(eight_threads_from_a_cold_start) {
  static worker workers[THREADS];
  pthread_barrier_init(&start, NULL, THREADS);
  for (int i = 0; i < THREADS; i++) {
    workers[i].number = i;
    assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
  }
  for (int i = 0; i < THREADS; i++) pthread_join(workers[i].thread, NULL);
  for (int i = 0; i < THREADS; i++) assert_string_equal(workers[i].failure, "");
  assert_updated(&shared_triples, &torn, THREADS * ROUNDS * UPDATES / ELEMENTS);
  assert_updated(&shared_pairs, &torn, THREADS * ROUNDS * UPDATES / ELEMENTS);
  assert_int_equal(counters().lock_arrays, 1);
  assert_int_equal(counters().symbol_copies, 2);
  assert_int_equal(counters().cache_splits_set, 2 * STORAGES + 1);
}

TEST(with_sixteen_bytes_under_the_lock) {
  setenv("WW_ATOMIC16", "lock", 1);
  eight_threads_from_a_cold_start(state);
}

TEST(while_times_are_logged) {
  setenv("WW_TUNE_LOG", "/dev/null", 1);
  eight_threads_from_a_cold_start(state);
}

static void *tick(void *count) { return tick_launch(NULL, count) == WW_OK ? NULL : count; }

TEST(a_launch_may_be_the_first_thing_that_a_thread_does) {
  ww_view count = device_scalar(WW_I32);
  for (int i = 0; i < 3; i++) {
    pthread_t thread;
    void *failure;
    assert_int_equal(pthread_create(&thread, NULL, tick, &count), 0);
    pthread_join(thread, &failure);
    assert_null(failure);
  }
  assert_int_equal(SCALAR(int, &count), 3);
}

static ww_status scan_ones(ww_view *line) {
  int last = -1;
  const ww_view on_host = ww_view_on_host(ww_view_0d(&last, WW_I32));
  const ww_view element = ww_view_0d((int *)line->data + line->extent[0] - 1, WW_I32);
  WW_TRY(ww_view_fill(NULL, line, &(int){1}));
  WW_TRY(ww_view_scan(NULL, line, line, WW_SCAN_INCLUSIVE));
  WW_TRY(ww_view_copy(NULL, &on_host, &element));
  return last == line->extent[0] ? WW_OK : ww_refuse("scan", "the last sum is wrong");
}

static void *keep_scanning(void *line) {
  for (int round = 0; round < 100; round++)
    if (scan_ones(line) != WW_OK) return line;
  return NULL;
}

TEST(threads_may_scan_in_one_stream) {
  pthread_t threads[THREADS];
  ww_view lines[THREADS];
  for (int i = 0; i < THREADS; i++) lines[i] = device_array(WW_I32, N + i, NULL);
  for (int i = 0; i < THREADS; i++) assert_int_equal(pthread_create(&threads[i], NULL, keep_scanning, &lines[i]), 0);
  for (int i = 0; i < THREADS; i++) {
    void *failure;
    pthread_join(threads[i], &failure);
    assert_null(failure);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(eight_threads_from_a_cold_start),
      cmocka_unit_test(with_sixteen_bytes_under_the_lock),
      cmocka_unit_test(while_times_are_logged),
      cmocka_unit_test(a_launch_may_be_the_first_thing_that_a_thread_does),
      cmocka_unit_test(threads_may_scan_in_one_stream),
  };
  return run_each_cold(tests, COUNT(tests));
}
