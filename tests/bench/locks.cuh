// The twins' lock array: a loop in each thread, with acquire and release order, on locks hashed by element.
#pragma once

#include <cuda/atomic>

constexpr unsigned TWIN_LOCKS = 1 << 20;

// Replaces the element by `update` of it. Its fields go past L1, where another multiprocessor's write would be missed.
template <class T, class Update> __device__ void update_under_lock(unsigned *locks, T *element, Update update) {
  using Piece = cuda::std::conditional_t<sizeof(T) % 16 == 0, double2, double>;
  constexpr int pieces = sizeof(T) / sizeof(Piece);
  Piece *const memory = reinterpret_cast<Piece *>(element);
  cuda::atomic_ref<unsigned, cuda::thread_scope_device> lock(locks[uintptr_t(element) / sizeof(T) % TWIN_LOCKS]);
  for (bool done = false; !done;) {
    if (lock.exchange(1, cuda::memory_order_acquire)) continue;
    union {
      T whole;
      Piece piece[pieces];
    } value;
    for (int k = 0; k < pieces; k++) value.piece[k] = __ldcg(memory + k);
    value.whole = update(value.whole);
    for (int k = 0; k < pieces; k++) __stcg(memory + k, value.piece[k]);
    lock.store(0, cuda::memory_order_release);
    done = true;
  }
}
