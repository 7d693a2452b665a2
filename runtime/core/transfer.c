/* Plans copies between layouts, and carries them out on the host. Loops go in the order of the destination's memory. */
#include "transfer.h"

#include <string.h>

static bool continues(const ww_transfer_loop *outer, const ww_transfer_loop *inner) {
  return outer->to_step == inner->count * inner->to_step && outer->from_step == inner->count * inner->from_step;
}

ww_transfer ww_transfer_between(const ww_shape *to, const ww_shape *from) {
  ww_transfer transfer = {.to = to->data, .from = from->data, .run = to->element_size};
  int order[WW_MAX_RANK];
  ww_shape_order(to, order);
  for (int i = 0; i < to->rank; i++) {
    const int d = order[i];
    if (to->extent[d] == 1) continue;
    const ww_transfer_loop loop = {to->extent[d], to->stride[d] * to->element_size, from->stride[d] * to->element_size};
    if (transfer.depth == 0 && loop.to_step == transfer.run && loop.from_step == transfer.run)
      transfer.run *= loop.count;
    else if (transfer.depth > 0 && continues(&loop, &transfer.loops[transfer.depth - 1]))
      transfer.loops[transfer.depth - 1].count *= loop.count;
    else
      transfer.loops[transfer.depth++] = loop;
  }
  return transfer;
}

static inline void copy_runs(const ww_transfer_loop *loop, char *to, const char *from, size_t run) {
  for (int64_t i = 0; i < loop->count; i++) memcpy(to + i * loop->to_step, from + i * loop->from_step, run);
}

/* With a constant size, the compiler makes each memcpy a single move. */
static void copy_innermost(ww_transfer_loop loop, char *to, const char *from, size_t run) {
  switch (run) {
  case 4: copy_runs(&loop, to, from, 4); break;
  case 8: copy_runs(&loop, to, from, 8); break;
  default: copy_runs(&loop, to, from, run); break;
  }
}

void ww_transfer_on_host(const ww_transfer *transfer) {
  const ww_transfer_loop innermost = transfer->depth > 0 ? transfer->loops[0] : (ww_transfer_loop){.count = 1};
  int64_t rows = 1;
  for (int level = 1; level < transfer->depth; level++) rows *= transfer->loops[level].count;
  for (int64_t row = 0; row < rows; row++) {
    char *to = transfer->to;
    const char *from = transfer->from;
    int64_t rest = row;
    for (int level = 1; level < transfer->depth; level++) {
      const ww_transfer_loop *loop = &transfer->loops[level];
      to += rest % loop->count * loop->to_step;
      from += rest % loop->count * loop->from_step;
      rest /= loop->count;
    }
    copy_innermost(innermost, to, from, (size_t)transfer->run);
  }
}
