#include "scale.h"

#include <stdio.h>

int main(void) {
  float values[] = {1, 2, 3};
  const ww_view host = ww_view_on_host(ww_view_1d(values, WW_F32, 3));
  ww_view x = ww_view_1d(NULL, WW_F32, 3);
  if (ww_view_alloc(&x) || ww_view_copy(NULL, &x, &host) || scale_launch(NULL, &x, 10) ||
      ww_view_copy(NULL, &host, &x) || ww_view_free(&x)) {
    fprintf(stderr, "%s\n", ww_error_message());
    return 1;
  }
  printf("%g %g %g\n", values[0], values[1], values[2]);
  return 0;
}
