/* Times the parts of a step. On the GPU a part's time is the sum of the durations of its kernels, memsets and copies,
 * from CUPTI, while whole steps run back to back. On the CPU it is the time that the call takes. */
#ifndef MD_TIMING_H
#define MD_TIMING_H

#include "support.h"

/* Runs `call` as a part of the step. Every step must have the same parts, in the same order. */
#define TIMED(label, call) (stopwatch_before_part(), (call), timing_end_part(label))

/* LAUNCH(pme_solve, options, ...) launches that kernel in the main stream, as a part named after it. */
#define LAUNCH(kernel, ...) LAUNCH_IN(main_stream, kernel, __VA_ARGS__)
#define LAUNCH_IN(stream, kernel, ...) TIMED(#kernel, check(kernel##_launch(stream, __VA_ARGS__)))

/* Runs `step` many times, and prints the median time of each part, under a title that calls the runs `what`. */
void time_parts(const char *what, void (*step)(void *context), void *context);

/* On a clock that only goes forwards. */
double wall_seconds(void);

/* For a step that waits for its own work. */
double median_wall_seconds(void (*step)(void *context), void *context);

void timing_end_part(const char *label);

/* The back end's stopwatch reports each interval to timing_record: in any order, and at the latest when flushed. */
void timing_record(uint64_t start_ns, uint64_t end_ns);
void stopwatch_enable(bool on);
void stopwatch_before_part(void);
void stopwatch_after_part(void);
void stopwatch_flush(void);

#endif
