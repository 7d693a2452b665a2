/* Prints one subject's times at each size, and its crossovers. */
#ifndef CLI_TUNE_REPORT_H
#define CLI_TUNE_REPORT_H

#include "cli/tune/ranges.h"

/* `contests` are of one capability. */
void report_print(Arena *arena, const Subject *subject, ContestList contests, SizeRanges ranges);

#endif
