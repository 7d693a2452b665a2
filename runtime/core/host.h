/* The host's memory and clock, and the arithmetic on sizes that several parts of the runtime need. */
#ifndef WARPWRIGHT_CORE_HOST_H
#define WARPWRIGHT_CORE_HOST_H

#include <warpwright.h>

#pragma GCC visibility push(hidden)

/* Of every allocation, as cudaMalloc has it. */
enum { WW_ALIGNMENT = 256 };

/* Every allocation of the core comes from here: zeroed and aligned, or NULL with the message set. */
void *ww_host_allocate(size_t bytes);
void ww_host_free(void *memory);

/* Since some fixed moment. */
int64_t ww_host_nanoseconds(void);

static inline bool ww_is_all_zero(const void *memory, int64_t bytes) {
  for (int64_t i = 0; i < bytes; i++)
    if (((const unsigned char *)memory)[i] != 0) return false;
  return true;
}

static inline bool ww_is_power_of_two(int64_t n) { return n > 0 && (n & (n - 1)) == 0; }

/* For a count that is not negative. Most steps are powers of two, and a launch would feel a division. */
static inline int64_t ww_divide_up(int64_t count, int64_t step) {
  if (ww_is_power_of_two(step)) return (count >> __builtin_ctzll((uint64_t)step)) + ((count & (step - 1)) != 0);
  return count / step + (count % step != 0);
}

static inline int64_t ww_round_up(int64_t count, int64_t step) { return ww_divide_up(count, step) * step; }

static inline int64_t ww_smaller(int64_t a, int64_t b) { return a < b ? a : b; }

static inline int64_t ww_larger(int64_t a, int64_t b) { return a > b ? a : b; }

/* For operands that are not negative. INT64_MAX stands for all that is too large. */
static inline int64_t ww_saturated_product(int64_t a, int64_t b) {
  int64_t product;
  return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

static inline int64_t ww_saturated_sum(int64_t a, int64_t b) { return a > INT64_MAX - b ? INT64_MAX : a + b; }

#pragma GCC visibility pop

#endif
