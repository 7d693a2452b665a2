/* Memory that is freed all at once, and growable lists that live in it. Passes allocate freely and never free;
 * running out of memory, or past its limit, ends the process with a message, so no caller checks for it. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct Arena Arena;

Arena *arena_new(void);
void arena_free(Arena *arena);

/* Zeroed, and aligned for any type. */
void *arena_alloc(Arena *arena, size_t size) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *data, size_t size) __attribute__((returns_nonnull));
char *arena_string(Arena *arena, const char *chars, size_t length);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vformat(Arena *arena, const char *format, va_list args) PRINTF_LIKE(2, 0);

#define NEW(arena, Type) ((Type *)arena_alloc(arena, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (count)))

/* A zeroed list is empty. */
#define LIST(Type)                                                                                                     \
  struct {                                                                                                             \
    Type *items;                                                                                                       \
    size_t count, capacity;                                                                                            \
  }

/* Returns storage with room for one more item than `count`. */
void *arena_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size)
    __attribute__((returns_nonnull));

/* The item is evaluated first, so it may itself push to the same list. */
#define PUSH(arena, list, ...)                                                                                         \
  do {                                                                                                                 \
    __typeof__(*(list).items) pushed_ = (__VA_ARGS__);                                                                 \
    (list).items = arena_grow(arena, (list).items, (list).count, &(list).capacity, sizeof pushed_);                    \
    (list).items[(list).count++] = pushed_;                                                                            \
  } while (0)

/* `item` points at each element in turn. The list must not grow meanwhile. */
#define FOR_EACH(item, list)                                                                                           \
  for (__typeof__(&*(list).items) item = (list).items; item && item != (list).items + (list).count; item++)

typedef LIST(const char *) StringList;

#endif
