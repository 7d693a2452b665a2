/* Prefix sums of any length, from those that a back end can do at once. */
#ifndef WARPWRIGHT_CORE_SCAN_H
#define WARPWRIGHT_CORE_SCAN_H

#include <warpwright.h>

typedef struct ww_scan_job {
  void *to;
  const void *from; /* may be `to` */
  int64_t count;    /* at least 1 */
  ww_type type;     /* WW_U32, WW_U64, WW_F32 or WW_F64 */
  ww_scan kind;
} ww_scan_job;

/* Scans at most `longest` elements at a time. The library exports it so that tests can ask for short pieces. */
ww_status ww_scan_in_pieces(ww_stream stream, const ww_scan_job *job, int64_t longest);

#endif
