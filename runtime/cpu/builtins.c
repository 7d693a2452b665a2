/* The parts of CUDA's builtins that are too long, or need too many headers, to be compiled with every kernel. */
#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <string.h>
#include <warpwright/cpu/machine.h>

/* The operands may be of any type of the same size, and so are copied. */
#define SWAP(Word)                                                                                                     \
  do {                                                                                                                 \
    Word old = __atomic_load_n((Word *)address, __ATOMIC_SEQ_CST), fresh;                                              \
    if (desired && memcmp(&old, expected, sizeof old) == 0) {                                                          \
      memcpy(&fresh, desired, sizeof fresh);                                                                           \
      __atomic_compare_exchange_n((Word *)address, &old, fresh, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);            \
    }                                                                                                                  \
    memcpy(found, &old, sizeof old);                                                                                   \
  } while (0)

/* The checker of another host thread may look at these words without the mutex. */
static void store_16(void *address, const void *value) {
  uint64_t words[2];
  memcpy(words, value, sizeof words);
  for (int i = 0; i < 2; i++) __atomic_store_n((uint64_t *)address + i, words[i], __ATOMIC_RELAXED);
}

static void swap_16(void *address, const void *expected, const void *desired, void *found) {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&mutex);
  memcpy(found, address, 16);
  if (desired && memcmp(found, expected, 16) == 0) store_16(address, desired);
  pthread_mutex_unlock(&mutex);
}

void ww_cpu_swap(void *address, size_t bytes, const void *expected, const void *desired, void *found) {
  switch (bytes) {
  case 1: SWAP(uint8_t); break;
  case 2: SWAP(uint16_t); break;
  case 4: SWAP(uint32_t); break;
  case 8: SWAP(uint64_t); break;
  default: swap_16(address, expected, desired, found); break;
  }
}

void ww_cpu_set_rounding(ww_cpu_rounding rounding) {
  static const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
  fesetround(modes[rounding]);
}

/* Both reduce the argument exactly, so that they are exact at multiples of a half. */
double ww_cpu_sinpi(double x) {
  const double turn = remainder(x, 2), size = fabs(turn);
  return size == 0 || size == 1 ? copysign(0, x) : copysign(sin(M_PI * fmin(size, 1 - size)), turn);
}

double ww_cpu_cospi(double x) { return sin(M_PI * (0.5 - fabs(remainder(x, 2)))); }

/* CUDA has no Bessel functions of negative order. */
double ww_cpu_jn(int order, double x) { return order < 0 ? NAN : jn(order, x); }
double ww_cpu_yn(int order, double x) { return order < 0 ? NAN : yn(order, x); }

/* Where erfc underflows, its asymptotic series has long since converged. */
double ww_cpu_erfcx(double x) {
  if (x < 25) return (double)(expl((long double)x * x) * erfcl(x));
  double sum = 1, term = 1;
  for (int n = 1; n < 10; n++) sum += term *= (0.5 - n) / (x * x);
  return sum * M_2_SQRTPI / 2 / x;
}

/* Newton's method, on erf near zero and on the logarithm of erfc in the tail. Both are concave, so it converges. */
enum { NEWTON_STEPS = 12 };

double ww_cpu_erfinv(double y) {
  if (!(fabs(y) <= 0.5)) return copysign(ww_cpu_erfcinv(1 - fabs(y)), y);
  double x = y;
  for (int step = 0; step < NEWTON_STEPS && x != 0; step++) x -= (erf(x) - y) * exp(x * x) / M_2_SQRTPI;
  return x;
}

double ww_cpu_erfcinv(double y) {
  if (!(y > 0 && y < 2)) return y == 0 ? INFINITY : y == 2 ? -INFINITY : NAN;
  if (y >= 0.5) return ww_cpu_erfinv(1 - y);
  double x = sqrt(-log(y));
  for (int step = 0; step < NEWTON_STEPS; step++) {
    const double scaled = ww_cpu_erfcx(x);
    x += (log(scaled) - x * x - log(y)) * scaled / M_2_SQRTPI;
  }
  return x;
}
