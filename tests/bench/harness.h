// The benchmark's harness. A row is one workload with several contenders: the generated kernel and its rivals. The
// harness checks that all give the same result, picks each contender's fastest shape, and times them in turns.
#pragma once

#include <cuda_runtime_api.h>
#include <warpwright.h>

#include <functional>
#include <string>
#include <vector>

// Each throws if the call failed.
void check(cudaError_t error);
void check(ww_status status);

// All work goes into this stream.
cudaStream_t stream();

// The contenders that have a column of their own in the table.
constexpr const char *GENERATED = "warpwright", *TWIN = "twin", *FLOOR = "floor", *KOKKOS = "Kokkos";

// Where the contenders of a row leave their result.
struct Output {
  const void *data;
  ww_type scalar;
  size_t count;
  double tolerance = 0;    // relative
  int initial_byte = 0xff; // NaN in a float, so that an element which nobody wrote is noticed
};

// Counts the elements that differ by more than the tolerance, or are NaN.
size_t count_differences(const Output &output, const void *expected);

using Launch = std::function<void()>;

struct Timing {
  std::string contender, shape;
  double microseconds = 0; // the median of the rounds
  double spread = 0;       // their interquartile range, over the median
  bool agrees = true;      // in every shape
};

struct Result {
  std::string name, description;
  std::vector<Timing> timings;
};

class Row {
public:
  Row(Result &result, bool show_shapes) : result(result), show_shapes(show_shapes) {}

  // A contender may be added several times, in different shapes. The first of all sets the expected result.
  void add(const char *contender, std::string shape, Launch launch);

  // Work that every launch added from now on begins with. It is timed with the launch.
  void before_each_launch(Launch work) { prelude = std::move(work); }

  // Adds a copy that reads and writes `bytes` in all.
  void add_floor(size_t bytes);

  // Call it once, while the data that the launches use is alive.
  void run(const Output &output);

private:
  struct Entry {
    Timing timing;
    Launch launch;
    int batch = 1;
  };
  void verify(const Output &output);
  std::vector<Entry> fastest_shapes();

  Result &result;
  bool show_shapes;
  Launch prelude;
  std::vector<Entry> entries;
};

struct Workload {
  std::string name, description;
  std::function<void(Row &)> run;
};
using Workloads = std::vector<Workload>;

void add_range_workloads(Workloads &workloads);
void add_reduction_workloads(Workloads &workloads);
void add_block_workloads(Workloads &workloads);
void add_atomic_workloads(Workloads &workloads);
void add_launch_workloads(Workloads &workloads);
