/* Launches one of two modules that each have a struct called `item`. It is compiled once for each, and the copy
 * with IS_FIRST also runs both. */
#ifdef IS_FIRST
#include "narrow.h"
#define LAUNCH narrow_launch
#define COUNT_MISTAKES narrow_mistakes
#else
#include "wide.h"
#define LAUNCH wide_launch
#define COUNT_MISTAKES wide_mistakes
#endif

#include <stdio.h>

int narrow_mistakes(void);
int wide_mistakes(void);

int COUNT_MISTAKES(void) {
  enum { FIELDS = sizeof(item) / sizeof(int) };
  item x, copy = {{0}}, total = {{0}}, sum = {{0}};
  for (int k = 0; k < FIELDS; k++) x.field[k] = k + 1;
  const ww_view views[] = {ww_view_1d(&x, WW_STRUCT(item), 1), ww_view_1d(&copy, WW_STRUCT(item), 1),
                           ww_view_0d(&total, WW_STRUCT(item)), ww_view_0d(&sum, WW_STRUCT(item))};
  if (LAUNCH(NULL, &views[0], &views[1], &views[2], x, &views[3])) {
    puts(ww_error_message());
    return 1;
  }
  int mistakes = 0;
  for (int k = 0; k < FIELDS; k++)
    mistakes += (copy.field[k] != k + 1) + (total.field[k] != k + 1) + (sum.field[k] != k + 1);
  printf("%d mistakes with %d fields\n", mistakes, FIELDS);
  return mistakes;
}

#ifdef IS_FIRST
int main(void) { return narrow_mistakes() + wide_mistakes() != 0; }
#endif
