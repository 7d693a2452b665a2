/* A spin on a volatile ends in a module that is compiled without the checker's flags. */
#include "spins.h"

#include <stdio.h>
#include <stdlib.h>

int main(void) {
  ww_view out = ww_view_1d(NULL, WW_I32, 2);
  if (ww_view_alloc(&out) != WW_OK || in_a_block_launch(NULL, &out) != WW_OK ||
      across_blocks_launch(NULL, &out) != WW_OK) {
    fprintf(stderr, "%s\n", ww_error_message());
    return EXIT_FAILURE;
  }
  const int result = *(const int *)out.data;
  printf("out(0) is %d\n", result);
  return ww_view_free(&out) == WW_OK && result == (7 + 10) * 2 ? EXIT_SUCCESS : EXIT_FAILURE;
}
