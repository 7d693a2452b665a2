/* The operations with which a launcher computes an extent, a bound or a grid where plain C could overflow or trap. One
 * that fails stores the reason in `*fault`, unless that is NULL, and returns the nearest value or 0. */
#ifndef WARPWRIGHT_ARITHMETIC_H
#define WARPWRIGHT_ARITHMETIC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline int64_t ww_faulted(const char **fault, const char *reason, int64_t result) {
  if (fault) *fault = reason;
  return result;
}

static inline int64_t ww_overflowed(const char **fault, bool is_negative) {
  return ww_faulted(fault, "overflows", is_negative ? INT64_MIN : INT64_MAX);
}

static inline int64_t ww_add(int64_t a, int64_t b, const char **fault) {
  int64_t sum;
  return __builtin_add_overflow(a, b, &sum) ? ww_overflowed(fault, a < 0) : sum;
}

static inline int64_t ww_subtract(int64_t a, int64_t b, const char **fault) {
  int64_t difference;
  return __builtin_sub_overflow(a, b, &difference) ? ww_overflowed(fault, a < 0) : difference;
}

static inline int64_t ww_multiply(int64_t a, int64_t b, const char **fault) {
  int64_t product;
  return __builtin_mul_overflow(a, b, &product) ? ww_overflowed(fault, (a < 0) != (b < 0)) : product;
}

static inline int64_t ww_divide(int64_t a, int64_t b, const char **fault) {
  if (b == 0) return ww_faulted(fault, "divides by zero", 0);
  return b == -1 ? ww_subtract(0, a, fault) : a / b;
}

static inline int64_t ww_remainder(int64_t a, int64_t b, const char **fault) {
  if (b == 0) return ww_faulted(fault, "divides by zero", 0);
  return b == -1 ? 0 : a % b;
}

static inline int64_t ww_shift_left(int64_t a, int64_t bits, const char **fault) {
  if (bits < 0 || bits > 62) return ww_faulted(fault, "shifts by a count that is out of range", 0);
  return ww_multiply(a, INT64_C(1) << bits, fault);
}

static inline int64_t ww_shift_right(int64_t a, int64_t bits, const char **fault) {
  return bits < 0 || bits > 63 ? ww_faulted(fault, "shifts by a count that is out of range", 0) : a >> bits;
}

static inline int64_t ww_from_real(double x, const char **fault) {
  if (x != x) return ww_faulted(fault, "is not a number", 0);
  return x >= -0x1p63 && x < 0x1p63 ? (int64_t)x : ww_overflowed(fault, x < 0);
}

static inline int64_t ww_from_unsigned(uint64_t x, const char **fault) {
  return x > INT64_MAX ? ww_overflowed(fault, false) : (int64_t)x;
}

static inline int64_t ww_subscript(int64_t index, int64_t length, const char **fault) {
  return index < 0 || index >= length ? ww_faulted(fault, "has an index out of bounds", 0) : index;
}

static inline int ww_to_int(int64_t x, const char **fault) {
  return (int)(x < INT32_MIN || x > INT32_MAX
                   ? ww_faulted(fault, "is too large for an int index; it needs index = \"int64\"", 0)
                   : x);
}

static inline int64_t ww_least(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t ww_greatest(int64_t a, int64_t b) { return a > b ? a : b; }
static inline double ww_least_real(double a, double b) { return __builtin_fmin(a, b); }
static inline double ww_greatest_real(double a, double b) { return __builtin_fmax(a, b); }

/* The number of indices from `begin` up to `end`. */
static inline int64_t ww_count(int64_t begin, int64_t end) { return end > begin ? ww_subtract(end, begin, NULL) : 0; }

#endif
