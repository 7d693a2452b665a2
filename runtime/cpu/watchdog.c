/* Without the checker's hooks, only the reads of a volatile that the generator has seen give other threads a turn. A
 * spin on one in included C++ never ends. Nothing can tell that from long work, or stop it, so a timer says what may be
 * the matter. */
#include "block.h"

#include <signal.h>
#include <stdio.h>
#include <time.h>

enum { PATIENCE_SECONDS = 5 };

static void complain(union sigval unused) {
  (void)unused;
  fprintf(
      stderr,
      "warpwright: a block of a kernel has run for %d s. If it spins on a volatile in included C++ it will never end, "
      "because it was compiled without the checker's flags; `pkg-config --variable=gcc_flags warpwright-cpu` or "
      "clang_flags gives "
      "them\n",
      PATIENCE_SECONDS);
}

/* The timer counts this host thread's time, which stands still while other residents have the turn. */
void ww_run_block_with_watchdog(ww_block *block) {
  struct sigevent event = {.sigev_notify = SIGEV_THREAD, .sigev_notify_function = complain};
  clockid_t clock;
  timer_t timer;
  const bool has_timer = pthread_getcpuclockid(pthread_self(), &clock) == 0 && timer_create(clock, &event, &timer) == 0;
  if (has_timer) timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_sec = PATIENCE_SECONDS}, NULL);
  ww_run_block(block);
  if (has_timer) timer_delete(timer);
}
