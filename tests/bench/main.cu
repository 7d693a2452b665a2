// The benchmark's command line, and its two reports: a table of ratios, and JSON.
#include "peers.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <stdexcept>

namespace {

const char USAGE[] = "usage: warpwright-bench [--json FILE] [--shapes] [--list] [NAME...]\n"
                     "Times each generated kernel beside its rivals, after checking that they agree.\n"
                     "  NAME         run only the rows whose names contain it\n"
                     "  --json FILE  also write the results there\n"
                     "  --shapes     print the time of every shape tried, not only the fastest\n"
                     "  --list       print the rows and run nothing\n";

enum { EXIT_USAGE = 2, EXIT_NO_GPU = 77 };

struct Options {
  std::vector<std::string> filters;
  const char *json = nullptr;
  bool shapes = false, list = false, help = false;
};

bool parse(int argc, char **argv, Options &options) {
  for (int i = 1; i < argc; i++) {
    const std::string word = argv[i];
    if (word == "--json" && i + 1 < argc)
      options.json = argv[++i];
    else if (word == "--shapes")
      options.shapes = true;
    else if (word == "--list")
      options.list = true;
    else if (word == "--help" || word == "-h")
      options.help = true;
    else if (word[0] != '-')
      options.filters.push_back(word);
    else
      return false;
  }
  return true;
}

Workloads chosen_workloads(const std::vector<std::string> &filters) {
  Workloads all, chosen;
  add_range_workloads(all);
  add_reduction_workloads(all);
  add_block_workloads(all);
  add_atomic_workloads(all);
  add_launch_workloads(all);
  for (const Workload &workload : all) {
    const auto matches = [&](const std::string &filter) { return workload.name.find(filter) != std::string::npos; };
    if (filters.empty() || std::any_of(filters.begin(), filters.end(), matches)) chosen.push_back(workload);
  }
  return chosen;
}

const Timing *find(const Result &result, const char *contender) {
  for (const Timing &timing : result.timings)
    if (timing.contender == contender) return &timing;
  return nullptr;
}

bool all_agree(const Result &result) {
  return std::all_of(result.timings.begin(), result.timings.end(), [](const Timing &timing) { return timing.agrees; });
}

const char *const COLUMNS[] = {TWIN, FLOOR, KOKKOS};

void print_heading(const ww_device_info &device) {
  printf("%s. Medians in microseconds; in brackets, warpwright's time over the rival's.\n\n", device.name);
  printf("%-22s %10s", "", GENERATED);
  for (const char *column : COLUMNS) printf(" %10s %7s", column, "");
  printf("  others\n");
}

void print_row(const Result &result) {
  const double own = find(result, GENERATED)->microseconds;
  printf("%-22s %10.2f", result.name.c_str(), own);
  for (const char *column : COLUMNS) {
    if (const Timing *timing = find(result, column))
      printf(" %10.2f (%5.3f)", timing->microseconds, own / timing->microseconds);
    else
      printf(" %10s %7s", "-", "");
  }
  for (const Timing &timing : result.timings)
    if (timing.contender != GENERATED && !std::count(std::begin(COLUMNS), std::end(COLUMNS), timing.contender))
      printf("  %s %.2f (%.3f)", timing.contender.c_str(), timing.microseconds, own / timing.microseconds);
  printf("%s\n", all_agree(result) ? "" : "  RESULTS DIFFER");
  fflush(stdout);
}

// Every string here is the benchmark's own or a GPU's name, and none needs escaping.
void write_json(const char *path, const ww_device_info &device, const std::string &kokkos_version,
                const std::vector<Result> &results) {
  FILE *file = fopen(path, "w");
  if (!file) throw std::runtime_error(std::string(path) + ": " + strerror(errno));
  fprintf(file, "{\n  \"device\": \"%s\",\n  \"nvcc\": \"%d.%d\",\n  \"kokkos\": \"%s\",\n  \"rows\": [", device.name,
          __CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__, kokkos_version.c_str());
  for (const Result &result : results) {
    fprintf(file, "%s\n    {\"name\": \"%s\", \"description\": \"%s\", \"timings\": [",
            &result == &results[0] ? "" : ",", result.name.c_str(), result.description.c_str());
    for (const Timing &timing : result.timings)
      fprintf(file,
              "%s\n      {\"contender\": \"%s\", \"shape\": \"%s\", \"microseconds\": %.2f, \"spread\": %.3f, "
              "\"agrees\": %s}",
              &timing == &result.timings[0] ? "" : ",", timing.contender.c_str(), timing.shape.c_str(),
              timing.microseconds, timing.spread, timing.agrees ? "true" : "false");
    fprintf(file, "]}");
  }
  fprintf(file, "\n  ]\n}\n");
  if (fclose(file)) throw std::runtime_error(std::string(path) + ": " + strerror(errno));
}

int run(const Workloads &workloads, const Options &options) {
  ww_device_info device;
  if (ww_device_describe(&device) != WW_OK) {
    fprintf(stderr, "warpwright-bench needs a GPU: %s\n", ww_error_message());
    return EXIT_NO_GPU;
  }
  std::string kokkos_version;
  if constexpr (kokkos::available) kokkos_version = kokkos::start();

  print_heading(device);
  std::vector<Result> results;
  for (const Workload &workload : workloads) {
    Result result = {workload.name, workload.description, {}};
    Row row(result, options.shapes);
    workload.run(row);
    print_row(result);
    results.push_back(result);
  }

  if constexpr (kokkos::available) kokkos::stop();
  if (options.json) write_json(options.json, device, kokkos_version, results);
  return std::all_of(results.begin(), results.end(), all_agree) ? EXIT_SUCCESS : EXIT_FAILURE;
}

} // namespace

int main(int argc, char **argv) {
  Options options;
  if (!parse(argc, argv, options) || options.help) {
    fputs(USAGE, options.help ? stdout : stderr);
    return options.help ? EXIT_SUCCESS : EXIT_USAGE;
  }
  const Workloads workloads = chosen_workloads(options.filters);
  if (workloads.empty()) {
    fputs("warpwright-bench: no row has such a name; --list shows them\n", stderr);
    return EXIT_USAGE;
  }
  if (options.list) {
    for (const Workload &workload : workloads)
      printf("%-22s %s\n", workload.name.c_str(), workload.description.c_str());
    return EXIT_SUCCESS;
  }
  try {
    return run(workloads, options);
  } catch (const std::exception &error) {
    fprintf(stderr, "warpwright-bench: %s\n", error.what());
    return EXIT_FAILURE;
  }
}
