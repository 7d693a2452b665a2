/* Which index of a range goes to adjacent lanes, and what that does for each view. */
#ifndef SCHEDULE_AXES_H
#define SCHEDULE_AXES_H

#include "accesses/queries.h"
#include "schedule/schedule.h"

/* Fills `axes` with the places of the range's indices, fastest first. */
void order_axes(Arena *arena, const AccessTable *table, size_t axes[LIMIT_RANK]);

/* Whether a warp whose lanes move an access by this stride uses all of the memory that it fetches. */
bool stride_coalesces(Stride stride);

/* Whether a view that is only read is read at two places a constant distance apart along `iterator`'s dimension. */
bool reads_neighbours_along(Arena *arena, const AccessTable *table, const Atom *iterator);

/* Names each view whose accesses do not coalesce when adjacent lanes take adjacent values of `iterator`, with the
 * obstacle and the cure. Returns whether there is none. */
bool explain_coalescing(Decisions *decisions, const AccessTable *table, const Atom *iterator);

#endif
