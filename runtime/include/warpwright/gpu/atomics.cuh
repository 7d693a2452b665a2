/* The GPU's side of atomics.cuh, which describes it. All addresses are generic, so they may be in shared memory. */
#ifndef WARPWRIGHT_GPU_ATOMICS_CUH
#define WARPWRIGHT_GPU_ATOMICS_CUH

namespace {

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
#define WW_HAS_WIDE_ATOMICS true
#else
#define WW_HAS_WIDE_ATOMICS false
#endif

template <class Word> WW_INLINE Word ww_load_word(Word *address) { return *(volatile Word *)address; }
template <class Word> WW_INLINE void ww_store_word(Word *address, Word value) { *(volatile Word *)address = value; }

template <class Word> WW_INLINE Word ww_swap_word(Word *address, Word expected, Word desired) {
  return atomicCAS(address, expected, desired);
}

/* The hardware swaps no single byte, so this swaps the word round it. */
WW_INLINE unsigned char ww_swap_word(unsigned char *address, unsigned char expected, unsigned char desired) {
  const unsigned byte = (uintptr_t)address % 4, shift = 8 * byte;
  unsigned *word = (unsigned *)(address - byte), found = ww_load_word(word), old;
  do {
    old = found;
    if ((unsigned char)(old >> shift) != expected) break;
    found = atomicCAS(word, old, old ^ (unsigned)(expected ^ desired) << shift);
  } while (found != old);
  return (unsigned char)(old >> shift);
}

#if WW_HAS_WIDE_ATOMICS
WW_INLINE ulonglong2 ww_load_word(ulonglong2 *address) {
  ulonglong2 found;
  asm volatile("{ .reg .b128 found; ld.relaxed.gpu.b128 found, [%2]; mov.b128 {%0, %1}, found; }"
               : "=l"(found.x), "=l"(found.y)
               : "l"(address)
               : "memory");
  return found;
}

WW_INLINE ulonglong2 ww_swap_word(ulonglong2 *address, ulonglong2 expected, ulonglong2 desired) {
  ulonglong2 found;
  asm volatile("{ .reg .b128 old, fresh; mov.b128 old, {%3, %4}; mov.b128 fresh, {%5, %6};"
               " atom.relaxed.gpu.cas.b128 old, [%2], old, fresh; mov.b128 {%0, %1}, old; }"
               : "=l"(found.x), "=l"(found.y)
               : "l"(address), "l"(expected.x), "l"(expected.y), "l"(desired.x), "l"(desired.y)
               : "memory");
  return found;
}

/* With atomicAdd, nvcc would warn of shared memory even in code that is never reached. */
WW_INLINE void ww_add_vector(float2 *address, float2 v) {
  asm volatile("red.global.add.v2.f32 [%0], {%1, %2};" : : "l"(__cvta_generic_to_global(address)), "f"(v.x), "f"(v.y));
}

WW_INLINE void ww_add_vector(float4 *address, float4 v) {
  asm volatile("red.global.add.v4.f32 [%0], {%1, %2, %3, %4};"
               :
               : "l"(__cvta_generic_to_global(address)), "f"(v.x), "f"(v.y), "f"(v.z), "f"(v.w));
}
#endif

template <class T> WW_INLINE T ww_hardware_min(T *address, T value) { return atomicMin(address, value); }
template <class T> WW_INLINE T ww_hardware_max(T *address, T value) { return atomicMax(address, value); }

WW_INLINE void ww_let_others_run() {}

} // namespace

#endif
