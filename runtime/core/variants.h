/* Lets the test runner see which variants and schedules the launchers take. */
#ifndef WARPWRIGHT_CORE_VARIANTS_H
#define WARPWRIGHT_CORE_VARIANTS_H

#include <warpwright/launch.h>

#pragma GCC visibility push(hidden)

/* Called with each choice, if it is set. Only a program of one thread may set it. */
extern void (*ww_observe_choice)(bool is_schedule, const ww_variant_set *set, int choice);

#pragma GCC visibility pop

#endif
