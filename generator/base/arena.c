/* An arena is a chain of zeroed chunks, handed out from the front of the newest. A large request gets a chunk of its
 * own, so that the room left in the current one is not lost. */
#include "base/arena.h"

#include "base/limits.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_SIZE = 256 * 1024, FIRST_CAPACITY = 4 };

/* Under AddressSanitizer every request counts as large, so that an overrun of any of them is seen. */
#if defined(__SANITIZE_ADDRESS__)
#define LARGE_REQUEST 0
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define LARGE_REQUEST 0
#endif
#endif
#ifndef LARGE_REQUEST
#define LARGE_REQUEST (CHUNK_SIZE / 8)
#endif

typedef struct Chunk {
  struct Chunk *older;
  max_align_t bytes[];
} Chunk;

struct Arena {
  Chunk *chunks;
  char *next;
  size_t room;
  size_t bytes; /* of all chunks */
};

static _Noreturn void out_of_memory(void) {
  fputs("warpwright: error: out of memory\n", stderr);
  exit(EXIT_FAILURE);
}

static void *allocate_zeroed(size_t size) {
  void *memory = calloc(1, size);
  if (!memory) out_of_memory();
  return memory;
}

static _Noreturn void past_the_limit(void) {
  fprintf(stderr,
          "warpwright: error: this spec needs more memory than the limit of %d MB; split it, or give its kernels "
          "fewer combinations\n",
          LIMIT_MEMORY_BYTES >> 20);
  exit(EXIT_FAILURE);
}

static char *add_chunk(Arena *arena, size_t size) {
  if (size > LIMIT_MEMORY_BYTES - arena->bytes) past_the_limit();
  arena->bytes += size;
  Chunk *chunk = allocate_zeroed(sizeof(Chunk) + size);
  chunk->older = arena->chunks;
  arena->chunks = chunk;
  return (char *)chunk->bytes;
}

Arena *arena_new(void) { return allocate_zeroed(sizeof(Arena)); }

void arena_free(Arena *arena) {
  if (!arena) return;
  while (arena->chunks) {
    Chunk *older = arena->chunks->older;
    free(arena->chunks);
    arena->chunks = older;
  }
  free(arena);
}

void *arena_alloc(Arena *arena, size_t size) {
  if (size == 0) size = 1;
  if (size > LARGE_REQUEST) return add_chunk(arena, size);
  const size_t alignment = _Alignof(max_align_t);
  size = (size + alignment - 1) / alignment * alignment;
  if (size > arena->room) {
    arena->next = add_chunk(arena, CHUNK_SIZE);
    arena->room = CHUNK_SIZE;
  }
  char *memory = arena->next;
  arena->next += size;
  arena->room -= size;
  return memory;
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
  void *copy = arena_alloc(arena, size);
  if (size) memcpy(copy, data, size);
  return copy;
}

char *arena_string(Arena *arena, const char *chars, size_t length) {
  char *copy = arena_alloc(arena, length + 1);
  if (length) memcpy(copy, chars, length);
  return copy;
}

char *arena_vformat(Arena *arena, const char *format, va_list args) {
  va_list again;
  va_copy(again, args);
  const int length = vsnprintf(NULL, 0, format, again);
  va_end(again);
  if (length < 0) out_of_memory();
  char *text = arena_alloc(arena, (size_t)length + 1);
  vsnprintf(text, (size_t)length + 1, format, args);
  return text;
}

char *arena_format(Arena *arena, const char *format, ...) {
  va_list args;
  va_start(args, format);
  char *text = arena_vformat(arena, format, args);
  va_end(args);
  return text;
}

void *arena_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size) {
  if (count < *capacity) return items;
  if (count > SIZE_MAX / 4 / item_size) out_of_memory();
  *capacity = count < FIRST_CAPACITY ? FIRST_CAPACITY : 2 * count;
  void *grown = arena_alloc(arena, *capacity * item_size);
  if (count) memcpy(grown, items, count * item_size);
  return grown;
}
