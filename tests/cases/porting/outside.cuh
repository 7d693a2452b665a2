/* For included.lua: what a project's own header might hold. */
#define OUTSIDE_COUNT 3

namespace outside {
typedef float real;
__device__ inline real twice(real x) { return 2 * x; }
} // namespace outside

struct tally {
  int count;
};

__device__ inline void bump(tally &t) { t.count++; }
