// The twins' lock array: acquire and release order, on locks hashed by element.
#pragma once

#include <cuda/atomic>

constexpr unsigned TWIN_LOCKS = 1 << 20;

// Replaces the element by `update` of it. Its fields go past L1, where another multiprocessor's write would be missed.
template <class T, class Update> __device__ void update_under_lock(unsigned *locks, T *element, Update update) {
  using Piece = cuda::std::conditional_t<sizeof(T) % 16 == 0, double2, double>;
  constexpr int pieces = sizeof(T) / sizeof(Piece);
  Piece *const memory = reinterpret_cast<Piece *>(element);
  cuda::atomic_ref<unsigned, cuda::thread_scope_device> lock(locks[uintptr_t(element) / sizeof(T) % TWIN_LOCKS]);
  // Without the vote, ptxas may move the work out of the loop, to where its lane waits for those that still spin.
  const unsigned together = __activemask();
  for (bool done = false; __any_sync(together, !done); __syncwarp(together)) {
    if (done || lock.exchange(1, cuda::memory_order_acquire)) continue;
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
