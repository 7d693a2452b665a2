/* What the loader and binutils know of the program and its libraries: where their variables lie, what they are called,
 * and which line an instruction came from. Without binutils or symbols, the names and lines are missing. */
#ifndef WARPWRIGHT_CPU_CHECKER_MODULES_H
#define WARPWRIGHT_CPU_CHECKER_MODULES_H

#include "regions.h"
#include "sites.h"

#pragma GCC visibility push(hidden)

/* Finds the calling thread's copy of all the thread_local variables of the module that has one at `address`. */
bool ww_find_thread_locals(const void *address, ww_region *found);

/* Finds the __shared__ variable or the segment that holds `address`. For an address between two __shared__ variables it
 * gives the nearer one. */
bool ww_find_in_modules(const void *address, ww_region *found);

typedef struct {
  char file[512];
  int line;
} ww_source_line;

/* The lines of the author's code that the calls pass through, innermost first. Gives their number. */
int ww_lines_of(const ww_calls *calls, ww_source_line *lines, int room);

#pragma GCC visibility pop

#endif
