#include "row_sums.h"

#include <stdio.h>

int main(void) {
  const float cells[2][3] = {{1, 2, 3}, {4, 5, 6}};
  float result[2] = {0};
  const ww_view host_table = ww_view_on_host(ww_view_2d(cells, WW_F32, 2, 3));
  const ww_view host_sums = ww_view_on_host(ww_view_1d(result, WW_F32, 2));
  ww_view table = {.label = "table", .type = WW_F32, .layout = WW_LAYOUT_LEFT, .rank = 2, .extent = {2, 3}};
  ww_view sums = ww_view_1d(NULL, WW_F32, 2);
  ww_stream stream = NULL;

  const bool failed = ww_stream_create(&stream) || ww_view_alloc(&table) || ww_view_alloc(&sums) ||
                      ww_view_copy(stream, &table, &host_table) || /* changes the layout */
                      row_sums_launch(stream, &table, &sums) || ww_view_copy(stream, &host_sums, &sums);
  if (failed)
    fprintf(stderr, "%s\n", ww_error_message());
  else
    printf("%g %g\n", result[0], result[1]); /* 6 15 */

  ww_view_free(&table);
  ww_view_free(&sums);
  ww_stream_destroy(stream);
  return failed;
}
