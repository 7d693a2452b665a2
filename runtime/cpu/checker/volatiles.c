/* `volatile` orders nothing, so volatile accesses race like any others. But it is also how much CUDA code spells a
 * flag, and two uses of it count as atomic:
 *
 *   data[i] = x; __threadfence(); *flag = 1;    a store after a fence that had something to publish
 *   while (*status == EMPTY) {}                 a read from a site at which threads wait
 *
 * A site is known to wait once a thread has spun there, which may be after the race was seen. So such races are judged
 * when the launch ends. And lest the writer always come first, so that no reader ever spins, the first store from each
 * site lets the other threads and some other blocks run before it. */
#include "volatiles.h"

#include "../block.h"
#include "report.h"

enum { REPEATS_OF_A_WAIT = 8, ROUNDS_OF_DELAY = 4 * REPEATS_OF_A_WAIT };

static ww_volatile_read *latest_read(ww_thread_volatiles *volatiles, const void *address) {
  for (unsigned i = 0; i < WW_REMEMBERED_READS && i < volatiles->read_count; i++)
    if (volatiles->reads[i].address == address) return &volatiles->reads[i];
  return NULL;
}

static uint64_t peek(const void *address, size_t bytes) {
  uint64_t digest = 0;
  for (size_t i = 0; i < bytes; i++)
    digest = digest * 257 + __atomic_load_n((const uint8_t *)address + i, __ATOMIC_RELAXED);
  return digest;
}

/* A loop often has its first read before it, at a site of its own. That waits too. */
void ww_before_volatile_read(ww_block *block, const void *address, size_t bytes) {
  ww_sites *sites = &block->grid->sites;
  ww_thread_volatiles *volatiles = &block->thread->volatiles;
  const unsigned site = ww_site_of(sites, block->thread);
  const uint64_t value = peek(address, bytes);
  ww_volatile_read *read = latest_read(volatiles, address);
  if (read && read->value == value) {
    if (++read->repeats >= REPEATS_OF_A_WAIT) sites->sites[site].waits = sites->sites[read->first_site].waits = true;
  } else {
    if (!read) read = &volatiles->reads[volatiles->read_count++ % WW_REMEMBERED_READS];
    *read = (ww_volatile_read){address, value, (uint16_t)site, 0};
  }
  ww_poll(block, address, value);
}

/* Delays end in the reverse of the order in which they began, so that a thread which has its own store to make before
 * it waits for this one gets as far as the wait. */
static void delay(ww_block *block, bool for_other_blocks) {
  ww_grid *grid = block->grid;
  const int place = ++grid->delayed_stores;
  for (int round = 0; round < ROUNDS_OF_DELAY || grid->delayed_stores > place; round += grid->delayed_stores == place) {
    ww_yield_to_warps(block);
    if (for_other_blocks || grid->resident_count > 1) ww_stall_block(block);
  }
  grid->delayed_stores--;
}

ww_cpu_access ww_before_volatile_write(ww_block *block, bool is_shared) {
  ww_thread_volatiles *volatiles = &block->thread->volatiles;
  if (volatiles->signals) return WW_CPU_STORE;
  volatiles->has_data = true;
  const unsigned number = ww_site_of(&block->grid->sites, block->thread);
  ww_site *site = &block->grid->sites.sites[number];
  if (number != 0 && !site->has_delayed && !block->poison.replay) {
    site->has_delayed = true;
    delay(block, !is_shared);
  }
  return WW_CPU_VOLATILE_WRITE;
}

/* The site whose waiting would excuse the two accesses, or -1. A thread that has waited for a word may answer in it. */
static int site_of_wait(ww_block *block, const void *address, ww_record earlier, ww_record later) {
  const ww_cpu_access first = ww_record_kind(earlier), second = ww_record_kind(later);
  if (first == WW_CPU_VOLATILE_READ && second == WW_CPU_VOLATILE_WRITE) return (int)ww_record_site(earlier);
  if (first == WW_CPU_VOLATILE_WRITE && second == WW_CPU_VOLATILE_READ) return (int)ww_record_site(later);
  const unsigned kinds = 1u << first | 1u << second;
  if (kinds & ~(1u << WW_CPU_VOLATILE_WRITE | 1u << WW_CPU_STORE | 1u << WW_CPU_RESET)) return -1;
  const ww_volatile_read *read = latest_read(&block->thread->volatiles, address);
  return read ? read->first_site : -1;
}

bool ww_may_be_signal(ww_block *block, const void *address, ww_record earlier, ww_record later) {
  const int number = site_of_wait(block, address, earlier, later);
  if (number < 0) return false;
  ww_site *site = &block->grid->sites.sites[number];
  if (!site->suspect.address && !site->waits) {
    site->suspect.address = address;
    site->suspect.records[0] = earlier;
    site->suspect.records[1] = later;
  }
  return true;
}

void ww_judge_volatiles(ww_grid *grid) {
  for (const ww_site *site = grid->sites.sites + 1; site <= grid->sites.sites + grid->sites.count; site++) {
    if (!site->suspect.address || site->waits) continue;
    ww_report_race(grid->home, site->suspect.address, site->suspect.records[0], site->suspect.records[1]);
    return;
  }
}
