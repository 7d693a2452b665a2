/* Kicks and drifts a particle through two modules that both declare its struct. Compiled as C99 and as C++. */
#ifdef CUDA_FIRST
#include <cuda_runtime.h>
#endif

#include "drift.h"
#include "kick.h"

#ifdef CUDA_LAST
#include <cuda_runtime.h>
#endif

#include <stdio.h>

int main(void) {
  particle moving = {{1, 2, 3}, {0, 1, 0}};
  const float3 impulse = {2, 2, 2};
  const ww_view p = ww_view_1d(&moving, WW_STRUCT(particle), 1);
  if (kick_launch(NULL, &p, impulse) || drift_launch(NULL, &p, 0.5f)) {
    puts(ww_error_message());
    return 1;
  }
  printf("the particle is at (%g, %g, %g)\n", moving.position.x, moving.position.y, moving.position.z);
  return !(moving.position.x == 2 && moving.position.y == 3.5f && moving.position.z == 4);
}
