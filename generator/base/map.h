/* A hash table from strings to pointers. A zeroed map is empty. It cannot be iterated, so that no output depends on
 * its order. Keys are not copied. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include "base/arena.h"

typedef struct {
  struct MapEntry *entries;
  size_t count, capacity;
} Map;

/* NULL for a missing key. */
void *map_get(const Map *map, const char *key);
void map_put(Arena *arena, Map *map, const char *key, const void *value);

/* The same, for a map whose keys are addresses. */
void *map_get_at(const Map *map, const void *address);
void map_put_at(Arena *arena, Map *map, const void *address, const void *value);

#endif
