/* What a kernel that was compiled for the CPU asks of the back end that runs it. Each function is for the kernel's
 * thread that is running; one that finds a fault ends the launch and does not return. */
#ifndef WARPWRIGHT_CPU_MACHINE_H
#define WARPWRIGHT_CPU_MACHINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <warpwright/vector_structs.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What ww_entry.function points at: runs one thread. */
typedef void (*ww_cpu_entry)(const void **params);

/* The initial-exec model would be faster, but dlopen fails for a library that uses it once the little room that the
 * loader keeps for such variables is taken, as it is after a few OpenMP libraries. */
extern __thread uint3 threadIdx __asm__("ww_cpu_thread_index");
extern __thread uint3 blockIdx __asm__("ww_cpu_block_index");
extern __thread uint3 blockDim __asm__("ww_cpu_block_size");
extern __thread uint3 gridDim __asm__("ww_cpu_grid_size");

/* The name given to the outermost WW_COLLECTIVE that the thread is in, or NULL. */
extern __thread const char *ww_cpu_collective;

/* A NaN as a half, a float or half of a double, and an index past most extents. */
#define WW_CPU_POISON 0x7ffd7ffdu

/* The message gets the names of the kernel and the thread in front. */
void ww_cpu_fail(const char *format, ...) __attribute__((noreturn, cold, format(printf, 1, 2)));

/* Meetings */

typedef enum ww_cpu_operation {
  WW_CPU_SYNC,
  WW_CPU_BALLOT,
  WW_CPU_SHUFFLE,
  WW_CPU_MATCH,
  WW_CPU_ADD,
  WW_CPU_MIN, /* compares as int64_t */
  WW_CPU_MAX,
  WW_CPU_AND,
  WW_CPU_OR,
  WW_CPU_XOR,
} ww_cpu_operation;

/* Waits for the lanes of `mask`, and gives this lane's result. `source` is the lane that a shuffle reads. */
uint64_t ww_cpu_meet_warp(const char *call, ww_cpu_operation operation, unsigned mask, uint64_t value, int source);

/* Waits for the block at the barrier on `line`, and gives the number of threads that voted true. */
int ww_cpu_meet_block(const char *call, int line, bool vote);

void ww_cpu_kernel_end(void);

/* Shared memory */

/* Atomic updates race with plain reads and writes, but not with each other. */
typedef enum ww_cpu_access { WW_CPU_READ, WW_CPU_UPDATE, WW_CPU_WRITE } ww_cpu_access;

void ww_cpu_static_shared(const char *name, void *data, size_t bytes);
void *ww_cpu_dynamic_shared(const char *name, size_t offset, size_t bytes);
bool ww_cpu_is_shared(const void *address);

/* Comes just before the access. Any address is allowed. */
void ww_cpu_note(ww_cpu_access access, const void *address, size_t bytes);

/* A fence in one thread, and then an atomic or volatile access in another, order what came before the fence. */
void ww_cpu_fence(void);
void ww_cpu_acquire(void);

/* Contention */

/* Lets other threads of the block run. */
void ww_cpu_yield(void);

/* Likewise, for a thread that may be waiting for the memory at `address` to change. `seen` sums up what it finds there
 * and what it brings. A block in which nothing new is seen for seconds is stuck. */
void ww_cpu_poll(const void *address, uint64_t seen);

/* Says which word of the lock array the thread holds, or NULL, so that a launch that fails can free it. */
void ww_cpu_hold(uint32_t *lock);

/* Atomically copies 16 bytes to `found`, and stores `desired`, unless that is NULL, if they equal `expected`. */
void ww_cpu_swap_16(void *address, const void *expected, const void *desired, void *found);

/* Arithmetic that the C library lacks */

typedef enum ww_cpu_rounding { WW_CPU_rn, WW_CPU_rz, WW_CPU_ru, WW_CPU_rd } ww_cpu_rounding;
void ww_cpu_set_rounding(ww_cpu_rounding rounding);

double ww_cpu_sinpi(double x);
double ww_cpu_cospi(double x);
double ww_cpu_jn(int order, double x);
double ww_cpu_yn(int order, double x);
double ww_cpu_erfcx(double x);
double ww_cpu_erfinv(double y);
double ww_cpu_erfcinv(double y);

#ifdef __cplusplus
}
#endif

#endif
