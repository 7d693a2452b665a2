/* Fibers: stacks that one host thread switches between. */
#ifndef WARPWRIGHT_CPU_FIBER_H
#define WARPWRIGHT_CPU_FIBER_H

#include <warpwright.h>

/* swapcontext makes a system call at each switch, so x86-64 has a switch of its own. */
#if !defined(__x86_64__) && !defined(WW_UCONTEXT)
#define WW_UCONTEXT
#endif
#ifdef WW_UCONTEXT
#include <ucontext.h>
#endif

#pragma GCC visibility push(hidden)

/* A zeroed fiber has no stack. It can stand for the host thread's own, or be given one by ww_fiber_start. */
typedef struct ww_fiber {
#ifdef WW_UCONTEXT
  ucontext_t context;
#else
  void *stack_pointer;
#endif
  const void *stack;
  size_t stack_bytes;
  void *fake_stack; /* AddressSanitizer's */
  struct ww_fiber *resumed_by;
  void (*body)(void);
  bool is_running;
} ww_fiber;

/* Makes the next switch to `fiber` call `body`, which must not return. Whatever it was doing is dropped.
 * A new stack that is guarded faults when it overflows. */
ww_status ww_fiber_start(ww_fiber *fiber, void (*body)(void), bool is_guarded);

void ww_fiber_switch(ww_fiber *from, ww_fiber *to);

/* Brings the top of its stack into the cache, ahead of a switch to it. */
static inline void ww_fiber_prefetch(const ww_fiber *fiber) {
#ifdef WW_UCONTEXT
  (void)fiber;
#else
  for (int line = 0; line < 3; line++) __builtin_prefetch((const char *)fiber->stack_pointer + 64 * line);
#endif
}

/* Frees the stack of a fiber that may have been started. */
void ww_fiber_free(ww_fiber *fiber);

#pragma GCC visibility pop

#endif
