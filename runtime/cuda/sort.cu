// Sorts, by CUB. Each of its instantiations takes seconds to compile, so there are few: keys become unsigned ranks, and
// values of any other size than a word follow a sort of their places.
#include "grid_stride.cuh"

#include <cub/device/device_radix_sort.cuh>

namespace {

template <typename Key> __global__ void rank_kernel(Key *to, const Key *from, int64_t count, Key if_clear, Key if_set) {
  for (int64_t i = first_index(); i < count; i += index_step())
    to[i] = from[i] ^ (from[i] >> (8 * sizeof(Key) - 1) ? if_set : if_clear);
}

__global__ void number_kernel(uint32_t *places, int64_t count) {
  for (int64_t i = first_index(); i < count; i += index_step()) places[i] = uint32_t(i);
}

template <typename Word>
__global__ void gather_kernel(Word *to, const Word *from, const uint32_t *places, int64_t words, int64_t each) {
  for (int64_t i = first_index(); i < words; i += index_step()) to[i] = from[places[i / each] * each + i % each];
}

// Hands out the parts of a workspace. Over none, it only adds their sizes up.
struct Room {
  char *start;
  size_t used;

  template <typename T> T *take(size_t count) {
    T *part = start ? reinterpret_cast<T *>(start + used) : nullptr;
    used += (count * sizeof(T) + 255) / 256 * 256;
    return part;
  }
};

template <typename Key> class Sort {
public:
  Sort(cudaStream_t stream, const ww_sort_job &job, Room &room)
      : stream(stream), job(job), keys(static_cast<Key *>(job.keys), room.take<Key>(job.count)) {
    if (!job.values) return;
    words.d_buffers[0] = sorts_places() ? room.take<uint32_t>(job.count) : static_cast<uint32_t *>(job.values);
    words.d_buffers[1] = room.take<uint32_t>(job.count);
    if (sorts_places()) gathered = room.take<char>(job.count * job.value_bytes);
  }

  // As in CUB: with no `scratch`, it only says how many bytes of that it needs.
  cudaError_t sort_ranks(void *scratch, size_t &bytes) {
    const int count = int(job.count), bits = job.bits;
    return job.values ? cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, words, count, 0, bits, stream)
                      : cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, count, 0, bits, stream);
  }

  cudaError_t run(void *scratch, size_t bytes) {
    cudaError_t error = flip(job.flips[0], job.flips[1]);
    if (!error && sorts_places()) error = launch_over(job.count, stream, number_kernel, words.Current(), job.count);
    if (!error) error = sort_ranks(scratch, bytes);
    // Where anything is flipped the top bit is too, so the way back has the flips the other way round.
    if (!error) error = flip(job.flips[1], job.flips[0]);
    return error || !job.values ? error : store_values();
  }

private:
  bool sorts_places() const { return job.values && (job.value_bytes != 4 || uintptr_t(job.values) % 4); }

  // It leaves the keys in the caller's view, wherever CUB had them.
  cudaError_t flip(Key if_clear, Key if_set) {
    Key *to = static_cast<Key *>(job.keys);
    if (to == keys.Current() && !if_clear) return cudaSuccess;
    return launch_over(job.count, stream, rank_kernel<Key>, to, keys.Current(), job.count, if_clear, if_set);
  }

  template <typename Word> cudaError_t gather() {
    const int64_t each = job.value_bytes / sizeof(Word), count = job.count * each;
    return launch_over(count, stream, gather_kernel<Word>, reinterpret_cast<Word *>(gathered),
                       static_cast<Word *>(job.values), words.Current(), count, each);
  }

  cudaError_t store_values() {
    cudaError_t error = cudaSuccess;
    if (sorts_places()) error = (job.value_bytes | uintptr_t(job.values)) % 4 ? gather<char>() : gather<uint32_t>();
    const void *sorted = sorts_places() ? static_cast<void *>(gathered) : words.Current();
    if (error || sorted == job.values) return error;
    return cudaMemcpyAsync(job.values, sorted, job.count * job.value_bytes, cudaMemcpyDeviceToDevice, stream);
  }

  cudaStream_t stream;
  const ww_sort_job &job;
  cub::DoubleBuffer<Key> keys;
  cub::DoubleBuffer<uint32_t> words; // the values, or their places
  char *gathered = nullptr;
};

template <typename Key> cudaError_t sort(cudaStream_t stream, void *workspace, size_t &bytes, const ww_sort_job &job) {
  Room room = {static_cast<char *>(workspace), 0};
  Sort<Key> sort(stream, job, room);
  size_t scratch_bytes = 0;
  const cudaError_t error = sort.sort_ranks(nullptr, scratch_bytes);
  void *scratch = room.take<char>(scratch_bytes);
  bytes = room.used;
  return error || !workspace ? error : sort.run(scratch, scratch_bytes);
}

} // namespace

cudaError_t ww_cuda_sort(cudaStream_t stream, void *workspace, size_t *bytes, const ww_sort_job *job) {
  return job->key_bytes == 4 ? sort<uint32_t>(stream, workspace, *bytes, *job)
                             : sort<uint64_t>(stream, workspace, *bytes, *job);
}
