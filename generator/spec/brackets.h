/* Finds a `]]` that was meant as C, as in `a[b[i]]`, but that ends a Lua string or comment. */
#ifndef SPEC_BRACKETS_H
#define SPEC_BRACKETS_H

#include "base/diagnostics.h"

typedef struct {
  Location opening, closing; /* both are nowhere if none was found */
} EarlyEnd;

/* Less evidence is needed in a file that Lua refuses. */
EarlyEnd early_end_find(const Source *source, bool is_valid_lua);

void early_end_report(Diagnostics *diagnostics, EarlyEnd end);

#endif
