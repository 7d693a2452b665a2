/* What the environment tells the runtime, read once in each process. */
#ifndef WARPWRIGHT_CORE_SETTINGS_H
#define WARPWRIGHT_CORE_SETTINGS_H

#include <warpwright/launch.h>

#pragma GCC visibility push(hidden)

/* Fails if any variable is malformed. The others then answer as if the environment were empty. */
ww_status ww_settings_check(void);

/* A part of a longer string. */
typedef struct ww_word {
  const char *text; /* NULL for none */
  size_t length;
} ww_word;

bool ww_word_is(ww_word word, const char *text);

ww_word ww_forced_variant(const char *set);

ww_word ww_forced_schedule(const char *kernel);

/* 0 for none. */
int ww_forced_block(const char *kernel);

/* WW_CACHE_DEFAULT for none. */
int ww_forced_cache(const char *kernel);

bool ww_forced_lock_for_16_bytes(void);

/* NULL for none. */
const char *ww_log_path(void);

/* The name of a cache split, or NULL for a percentage. */
const char *ww_cache_word(int cache);

#pragma GCC visibility pop

#endif
