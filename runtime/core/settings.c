/* Reads the WW_ variables. The lists among them stay text: a kernel looks itself up once in each context, and a
 * set of variants or schedules finds an empty list unless something is being forced. */
#include "settings.h"

#include "error.h"
#include "host.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef enum variable { VARIANT, SCHEDULE, BLOCK, CACHE, ATOMIC16, TUNE_LOG, VARIABLE_COUNT } variable;

/* As much as Linux passes to a program in one variable. */
enum { LONGEST_VALUE = 128 * 1024 };

static const char *values[VARIABLE_COUNT]; /* NULL if unset or empty */
static atomic_bool loaded;
static pthread_mutex_t loading = PTHREAD_MUTEX_INITIALIZER;

bool ww_word_is(ww_word word, const char *text) {
  return word.text && strlen(text) == word.length && memcmp(word.text, text, word.length) == 0;
}

static ww_word trimmed(const char *begin, const char *end) {
  while (begin < end && *begin == ' ') begin++;
  while (begin < end && end[-1] == ' ') end--;
  return (ww_word){begin, (size_t)(end - begin)};
}

/* Takes the next NAME=VALUE off `*list`. Without "=", the value is empty. */
static bool take_entry(const char **list, ww_word *name, ww_word *value) {
  if (!*list) return false;
  const char *begin = *list + strspn(*list, ", ");
  if (*begin == '\0') return false;
  const char *end = begin + strcspn(begin, ",");
  const char *equals = begin + strcspn(begin, "=,");
  *name = trimmed(begin, equals);
  *value = trimmed(equals < end ? equals + 1 : end, end);
  *list = end;
  return true;
}

/* -1 unless the word is up to four digits. */
static int number_in(ww_word word) {
  if (word.length == 0 || word.length > 4 || strspn(word.text, "0123456789") < word.length) return -1;
  return (int)strtol(word.text, NULL, 10);
}

static int block_in(ww_word word) {
  const int threads = number_in(word);
  return threads >= 32 && threads <= 1024 && ww_is_power_of_two(threads) ? threads : 0;
}

const char *ww_cache_word(int cache) {
  switch (cache) {
  case WW_CACHE_L1: return "l1";
  case WW_CACHE_FIT: return "fit";
  case WW_CACHE_SHARED: return "shared";
  default: return NULL;
  }
}

static int cache_in(ww_word word) {
  for (int cache = WW_CACHE_SHARED; cache <= WW_CACHE_L1; cache++)
    if (ww_word_is(word, ww_cache_word(cache))) return cache;
  if (word.length > 0 && word.text[word.length - 1] == '%') word.length--;
  const int percentage = number_in(word);
  return percentage >= 0 && percentage <= 100 ? percentage : WW_CACHE_DEFAULT;
}

static bool is_well_formed(variable which, const char *text) {
  if (which == TUNE_LOG) return true;
  if (which == ATOMIC16) return strcmp(text, "lock") == 0;
  ww_word name;
  ww_word value;
  while (take_entry(&text, &name, &value)) {
    if (name.length == 0 || value.length == 0) return false;
    if (which == BLOCK && block_in(value) == 0) return false;
    if (which == CACHE && cache_in(value) == WW_CACHE_DEFAULT) return false;
  }
  return true;
}

/* Keeps a copy, as the program may change its environment later. The copy needs no allocation, because the choice of a
 * variant could not report that one had failed. */
static ww_status load_variable(variable which) {
  static char copies[VARIABLE_COUNT][LONGEST_VALUE + 1];
  static const struct {
    const char *name;
    const char *form;
  } variables[VARIABLE_COUNT] = {
      [VARIANT] = {"WW_VARIANT", "a list of SET=VARIANT"},
      [SCHEDULE] = {"WW_SCHEDULE", "a list of KERNEL=SCHEDULE"},
      [BLOCK] = {"WW_BLOCK", "a list of KERNEL=N, where N is a power of two from 32 to 1024"},
      [CACHE] = {"WW_CACHE", "a list of KERNEL=SPLIT, where SPLIT is l1, fit, shared or a percentage"},
      [ATOMIC16] = {"WW_ATOMIC16", "\"lock\" or empty"},
      [TUNE_LOG] = {"WW_TUNE_LOG", "a path"},
  };
  const char *text = getenv(variables[which].name);
  if (values[which] || !text || *text == '\0') return WW_OK;
  if (!is_well_formed(which, text))
    return ww_fail(WW_ERROR_SETTING, "%s is \"%.200s\", but must be %s", variables[which].name, text,
                   variables[which].form);
  const size_t length = strlen(text);
  if (length > LONGEST_VALUE)
    return ww_fail(WW_ERROR_SETTING, "%s is longer than %d bytes", variables[which].name, LONGEST_VALUE);
  values[which] = memcpy(copies[which], text, length + 1);
  return WW_OK;
}

ww_status ww_settings_check(void) {
  if (atomic_load_explicit(&loaded, memory_order_acquire)) return WW_OK;
  ww_status status = WW_OK;
  pthread_mutex_lock(&loading);
  for (int which = 0; which < VARIABLE_COUNT && status == WW_OK && !loaded; which++) status = load_variable(which);
  if (status == WW_OK) loaded = true;
  pthread_mutex_unlock(&loading);
  return status;
}

static const char *value_of(variable which) { return ww_settings_check() == WW_OK ? values[which] : NULL; }

/* The last entry wins, so that a script can add to a list that it inherits. */
static ww_word look_up(variable which, const char *wanted) {
  const char *list = value_of(which);
  ww_word found = {0};
  ww_word name;
  ww_word value;
  while (take_entry(&list, &name, &value))
    if (ww_word_is(name, wanted)) found = value;
  return found;
}

ww_word ww_forced_variant(const char *set) { return look_up(VARIANT, set); }

ww_word ww_forced_schedule(const char *kernel) { return look_up(SCHEDULE, kernel); }

int ww_forced_block(const char *kernel) { return block_in(look_up(BLOCK, kernel)); }

int ww_forced_cache(const char *kernel) { return cache_in(look_up(CACHE, kernel)); }

bool ww_forced_lock_for_16_bytes(void) { return value_of(ATOMIC16) != NULL; }

const char *ww_log_path(void) { return value_of(TUNE_LOG); }
