/* Each piece is scanned by itself, and then gets the carry added: the sum of all the elements before it. The carry
 * stays on the device, so nothing waits, and a capture can record it all. */
#include "scan.h"

#include "context.h"
#include "error.h"
#include "host.h"

/* `carries` has room for two elements: the one that a piece gets, and the one that it leaves for the next. */
static ww_status scan_with_carries(ww_context *context, ww_stream stream, const ww_scan_job *job, int64_t longest,
                                   char *carries) {
  const int64_t size = (int64_t)ww_type_size(job->type);
  for (int64_t start = 0, number = 0; start < job->count; start += longest, number++) {
    const ww_scan_job piece = {(char *)job->to + start * size, (const char *)job->from + start * size,
                               ww_smaller(longest, job->count - start), job->type, job->kind};
    const int64_t last = (piece.count - 1) * size;
    const char *carry = carries + number % 2 * size;
    char *next_carry = carries + (number + 1) % 2 * size;

    /* The last of the exclusive sums lacks the last element, which a scan in place overwrites. */
    if (job->kind == WW_SCAN_EXCLUSIVE)
      WW_TRY(ww_backend_copy_bytes(stream, next_carry, (const char *)piece.from + last, (size_t)size));
    else
      WW_TRY(ww_backend_zero(stream, next_carry, (size_t)size));
    WW_TRY(ww_backend_scan(context, stream, &piece));
    if (start > 0) WW_TRY(ww_backend_add(stream, piece.to, piece.count, carry, job->type));
    WW_TRY(ww_backend_add(stream, next_carry, 1, (char *)piece.to + last, job->type));
  }
  return WW_OK;
}

ww_status ww_scan_in_pieces(ww_stream stream, const ww_scan_job *job, int64_t longest) {
  ww_context *context;
  WW_TRY(ww_context_current(&context));
  if (job->count <= longest) return ww_backend_scan(context, stream, job);
  void *carries;
  WW_TRY(ww_backend_borrow(&context->resources, stream, 2 * ww_type_size(job->type), &carries));
  const ww_status status = scan_with_carries(context, stream, job, longest, carries);
  return ww_first_failure(status, ww_backend_give_back(stream, carries));
}
