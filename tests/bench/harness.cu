// Checks and times the contenders of a row. Time is taken by events round a batch of launches, after a warm-up.
#include "arrays.cuh"

#include <algorithm>
#include <cstdio>
#include <memory>
#include <stdexcept>

namespace {

constexpr int ROUNDS = 21, ROUNDS_PER_SHAPE = 3;
constexpr double BATCH_MICROSECONDS = 4000;

template <class T>
__global__ void compare(const T *seen, const T *expected, size_t count, double tolerance,
                        unsigned long long *differences) {
  const size_t i = global_index();
  if (i >= count) return;
  const bool close =
      tolerance > 0 && fabs(double(seen[i]) - double(expected[i])) <= tolerance * fabs(double(expected[i]));
  if (seen[i] != expected[i] && !close) atomicAdd(differences, 1);
}

template <class T> size_t count_differences_as(const Output &output, const void *expected) {
  const Array<unsigned long long> differences(1);
  compare<<<blocks_for(output.count, 256), 256, 0, stream()>>>(static_cast<const T *>(output.data),
                                                               static_cast<const T *>(expected), output.count,
                                                               output.tolerance, differences.data);
  return differences.last();
}

__global__ void copy(uint4 *__restrict__ to, const uint4 *__restrict__ from, size_t count) {
  const size_t i = global_index();
  if (i < count) to[i] = from[i];
}

double microseconds_per_launch(const Launch &launch, int batch) {
  cudaEvent_t start, stop;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  launch(); // leaves the caches as this contender does, and keeps the GPU busy while the batch is queued
  check(cudaEventRecord(start, stream()));
  for (int i = 0; i < batch; i++) launch();
  check(cudaEventRecord(stop, stream()));
  check(cudaEventSynchronize(stop));
  check(cudaGetLastError());
  float milliseconds;
  check(cudaEventElapsedTime(&milliseconds, start, stop));
  check(cudaEventDestroy(start));
  check(cudaEventDestroy(stop));
  return 1000.0 * milliseconds / batch;
}

void summarise(Timing &timing, std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  const size_t n = samples.size();
  timing.microseconds = samples[n / 2];
  timing.spread = (samples[3 * n / 4] - samples[n / 4]) / timing.microseconds;
}

} // namespace

void check(cudaError_t error) {
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

void check(ww_status status) {
  if (status != WW_OK) throw std::runtime_error(ww_error_message());
}

cudaStream_t stream() {
  static const cudaStream_t shared = [] {
    cudaStream_t created;
    check(cudaStreamCreateWithFlags(&created, cudaStreamNonBlocking));
    return created;
  }();
  return shared;
}

size_t count_differences(const Output &output, const void *expected) {
  switch (output.scalar) {
  case WW_F32: return count_differences_as<float>(output, expected);
  case WW_F64: return count_differences_as<double>(output, expected);
  case WW_U32: return count_differences_as<uint32_t>(output, expected);
  case WW_I64: return count_differences_as<int64_t>(output, expected);
  default: throw std::logic_error("outputs of this type cannot be compared");
  }
}

void Row::add(const char *contender, std::string shape, Launch launch) {
  if (prelude) launch = [prelude = prelude, launch] { prelude(), launch(); };
  entries.push_back({{contender, std::move(shape)}, std::move(launch)});
}

void Row::add_floor(size_t bytes) {
  const size_t count = bytes / 2 / sizeof(uint4);
  const auto from = std::make_shared<Array<uint4>>(count), to = std::make_shared<Array<uint4>>(count);
  fill_random(reinterpret_cast<double *>(from->data), 2 * count, 0);
  add(FLOOR, "cudaMemcpyAsync",
      [=] { check(cudaMemcpyAsync(to->data, from->data, count * sizeof(uint4), cudaMemcpyDeviceToDevice, stream())); });
  add(FLOOR, "16 bytes a thread",
      [=] { copy<<<blocks_for(count, 256), 256, 0, stream()>>>(to->data, from->data, count); });
}

void Row::verify(const Output &output) {
  const size_t bytes = output.count * ww_type_size(output.scalar);
  const Array<char> expected(bytes);
  for (Entry &entry : entries) {
    if (entry.timing.contender == FLOOR) continue;
    check(cudaMemsetAsync(const_cast<void *>(output.data), output.initial_byte, bytes, stream()));
    entry.launch();
    check(cudaGetLastError());
    if (&entry == &entries.front())
      check(cudaMemcpyAsync(expected.data, output.data, bytes, cudaMemcpyDeviceToDevice, stream()));
    const size_t differences = count_differences(output, expected.data);
    entry.timing.agrees = differences == 0;
    if (differences)
      fprintf(stderr, "%s: %s (%s) differs in %zu of %zu elements\n", result.name.c_str(),
              entry.timing.contender.c_str(), entry.timing.shape.c_str(), differences, output.count);
  }
}

std::vector<Row::Entry> Row::fastest_shapes() {
  std::vector<Entry> fastest;
  for (Entry &entry : entries) {
    entry.batch = std::clamp(int(BATCH_MICROSECONDS / microseconds_per_launch(entry.launch, 1)), 1, 1000);
    std::vector<double> samples(ROUNDS_PER_SHAPE);
    for (double &sample : samples) sample = microseconds_per_launch(entry.launch, entry.batch);
    summarise(entry.timing, samples);
    if (show_shapes)
      fprintf(stderr, "  %-18s %-12s %10.2f  %s\n", result.name.c_str(), entry.timing.contender.c_str(),
              entry.timing.microseconds, entry.timing.shape.c_str());

    const auto rival = std::find_if(fastest.begin(), fastest.end(), [&](const Entry &other) {
      return other.timing.contender == entry.timing.contender;
    });
    if (rival == fastest.end()) {
      fastest.push_back(entry);
      continue;
    }
    const bool agrees = rival->timing.agrees && entry.timing.agrees;
    if (entry.timing.microseconds < rival->timing.microseconds) *rival = entry;
    rival->timing.agrees = agrees;
  }
  return fastest;
}

void Row::run(const Output &output) {
  verify(output);
  // The winners are timed afresh, so that none keeps a lucky sample, and in turns, so that drift touches all alike.
  std::vector<Entry> finalists = fastest_shapes();
  std::vector<std::vector<double>> samples(finalists.size());
  for (int round = 0; round < ROUNDS; round++)
    for (size_t i = 0; i < finalists.size(); i++)
      samples[i].push_back(microseconds_per_launch(finalists[i].launch, finalists[i].batch));
  for (size_t i = 0; i < finalists.size(); i++) {
    summarise(finalists[i].timing, samples[i]);
    result.timings.push_back(finalists[i].timing);
  }
}
