/* Puts a body into the form that schedules are chosen from, without changing what it does. */
#ifndef SCHEDULE_NORMALISE_H
#define SCHEDULE_NORMALISE_H

#include "accesses/table.h"
#include "syntax/names.h"

/* The table of an instance whose body has its own copies of the scalars that it changes, and in which the helpers that
 * loop over views are written out and counted loops run upwards. It is `table` itself if that changes nothing. */
const AccessTable *normalised(Arena *arena, const AccessTable *table);

/* A copy of the body in which each index starts from the scalars that the launcher was given:
 *
 *     n /= 2; y(i) = n;   ->   int n_copy = n; n_copy /= 2; y(i) = n_copy; */
Node *with_own_scalars(const AccessTable *table, const Node *body, Names *names);

/* A copy whose variables are new ones. `symbols` leads from a symbol to the one that stands for it, and gains those of
 * the variables that the code declares. These keep their names, unless `names` is given to claim others from. */
Node *clone_code(Arena *arena, const Node *code, Map *symbols, Names *names);

/* Takes all that the author's code for an instance names. */
void take_written_names(const AccessTable *table, Names *names);

#endif
