/* The log of times that `warpwright tune` reads. These are called only while WW_TUNE_LOG is set. */
#ifndef WARPWRIGHT_CORE_TUNING_LOG_H
#define WARPWRIGHT_CORE_TUNING_LOG_H

#include "backend.h"

#pragma GCC visibility push(hidden)

/* Remembers a choice, for the lines of the launches and the marked work that follow from it. */
void ww_log_choice(const ww_variant_set *set, int variant, int64_t size);

/* Likewise for the arguments of ww_choose_schedule, and the next launch. */
void ww_log_schedule(const ww_variant_set *set, int64_t size, int preferred, const bool *legal);

/* Gives one line to `work`, which makes the launch, in one phase or in several. `size` is the kernel's number of
 * indices or blocks. */
ww_status ww_launch_and_log(const ww_launch *launch, ww_work work, int capability, int64_t size, int cache);

#pragma GCC visibility pop

#endif
