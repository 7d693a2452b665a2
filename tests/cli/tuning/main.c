/* A real program for path.lua. It prints the variant for each size that it is given. Its marked work is made slow
 * under all variants but tiled, by far more than any noise. */
#include "path.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static ww_status step(path_variant variant, const ww_view *x) {
  ww_status status = ww_work_begin(NULL, "path", "sort");
  if (variant != path_tiled) usleep(50000);
  if (!status) status = ww_work_end(NULL);
  if (!status) status = bin_launch(NULL, (bin_options){variant}, x);
  return status ? status : spread_launch(NULL, (spread_options){variant}, x);
}

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++) {
    ww_view x = ww_view_1d(NULL, WW_I32, atoi(argv[i]));
    const path_variant variant = path_select(x.extent[0]);
    ww_status status = ww_view_alloc(&x);
    for (int steps = 0; steps < 4 && !status; steps++) status = step(variant, &x);
    if (status) return fprintf(stderr, "%s\n", ww_error_message()), EXIT_FAILURE;
    printf("%s ", (const char *[]){"small", "large", "tiled"}[variant]);
    ww_view_free(&x);
  }
  return EXIT_SUCCESS;
}
