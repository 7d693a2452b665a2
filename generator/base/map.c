/* Open addressing with linear probing, in a table whose size is a power of two and which is at most half full. */
#include "base/map.h"

#include <string.h>

enum { FIRST_CAPACITY = 8 };

typedef struct MapEntry {
  const char *key;
  const void *value;
  uint64_t hash;
} MapEntry;

/* FNV-1a, with the high half folded in, since only the low bits pick a slot. */
static uint64_t hash_of(const char *key) {
  uint64_t hash = 0xcbf29ce484222325U;
  for (; *key; key++) hash = (hash ^ (unsigned char)*key) * 0x100000001b3U;
  return hash ^ (hash >> 32);
}

/* The entry that holds `key`, or the empty one where it belongs. */
static MapEntry *slot_of(const Map *map, const char *key, uint64_t hash) {
  for (size_t i = hash;; i++) {
    MapEntry *entry = &map->entries[i & (map->capacity - 1)];
    if (!entry->key || (entry->hash == hash && strcmp(entry->key, key) == 0)) return entry;
  }
}

static void grow(Arena *arena, Map *map) {
  const Map old = *map;
  map->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
  map->entries = NEW_ARRAY(arena, MapEntry, map->capacity);
  for (size_t i = 0; i < old.capacity; i++)
    if (old.entries[i].key) *slot_of(map, old.entries[i].key, old.entries[i].hash) = old.entries[i];
}

void *map_get(const Map *map, const char *key) {
  return map->count ? (void *)slot_of(map, key, hash_of(key))->value : NULL;
}

void map_put(Arena *arena, Map *map, const char *key, const void *value) {
  if (2 * (map->count + 1) > map->capacity) grow(arena, map);
  const uint64_t hash = hash_of(key);
  MapEntry *entry = slot_of(map, key, hash);
  if (!entry->key) map->count++;
  *entry = (MapEntry){key, value, hash};
}

typedef struct {
  char chars[2 * sizeof(uintptr_t) + 1];
} AddressKey;

static AddressKey key_of(const void *address) {
  AddressKey key = {{0}};
  char *next = key.chars;
  for (uintptr_t bits = (uintptr_t)address; bits; bits >>= 6) *next++ = (char)('0' + (bits & 63));
  return key;
}

void *map_get_at(const Map *map, const void *address) {
  const AddressKey key = key_of(address);
  return map_get(map, key.chars);
}

void map_put_at(Arena *arena, Map *map, const void *address, const void *value) {
  const AddressKey key = key_of(address);
  map_put(arena, map, arena_copy(arena, &key, sizeof key), value);
}
