/* CUPTI reports when each kernel, memset and copy ran on the device, so the gaps between launches are left out. */
#include "timing.h"

#include <cupti.h>
#include <stdlib.h>

enum { BUFFER_BYTES = 8 << 20 };

static void check_cupti(CUptiResult result) {
  if (result == CUPTI_SUCCESS) return;
  const char *text = "unknown error";
  cuptiGetResultString(result, &text);
  die("--time: CUPTI failed: %s", text);
}

static void CUPTIAPI lend_buffer(uint8_t **buffer, size_t *bytes, size_t *most_records) {
  *buffer = allocate(BUFFER_BYTES, 1);
  *bytes = BUFFER_BYTES;
  *most_records = 0;
}

/* Each release of CUPTI renames its records, but keeps the times where they are. */
static void CUPTIAPI read_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t bytes, size_t used) {
  (void)context, (void)stream, (void)bytes;
  CUpti_Activity *record = NULL;
  while (cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS) {
    const CUpti_ActivityKernel9 *kernel = (const void *)record;
    const CUpti_ActivityMemset4 *fill = (const void *)record;
    const CUpti_ActivityMemcpy5 *copy = (const void *)record;
    if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) timing_record(copy->start, copy->end);
    if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) timing_record(kernel->start, kernel->end);
    if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET) timing_record(fill->start, fill->end);
  }
  free(buffer);
}

void stopwatch_enable(bool on) {
  CUptiResult (*const set)(CUpti_ActivityKind) = on ? cuptiActivityEnable : cuptiActivityDisable;
  if (on) check_cupti(cuptiActivityRegisterCallbacks(lend_buffer, read_buffer));
  check_cupti(set(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL));
  check_cupti(set(CUPTI_ACTIVITY_KIND_MEMSET));
  check_cupti(set(CUPTI_ACTIVITY_KIND_MEMCPY));
}

void stopwatch_before_part(void) {}

void stopwatch_after_part(void) {}

void stopwatch_flush(void) {
  check(ww_synchronize(main_stream));
  check_cupti(cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED));
}
