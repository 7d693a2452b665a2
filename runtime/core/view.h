/* What the public functions on views share. */
#ifndef WARPWRIGHT_CORE_VIEW_H
#define WARPWRIGHT_CORE_VIEW_H

#include "shape.h"

#pragma GCC visibility push(hidden)

/* The view's label, or else `role`, which is such as "the source". */
const char *ww_view_name(const ww_view *view, const char *role);

/* Works out the shape of a view with data, or refuses it in the name of `function`. */
ww_status ww_view_inspect(const char *function, const char *role, const ww_view *view, ww_shape *shape);

#pragma GCC visibility pop

#endif
