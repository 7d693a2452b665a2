/* Mutations that keep a spec's syntax sound more often than those of single bytes do, and so reach the later passes:
 * a word, a bracketed group or a statement takes the place of another of its kind. */
#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t capacity, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_length, const uint8_t *second, size_t second_length,
                                 uint8_t *out, size_t capacity, unsigned seed);

typedef enum { PIECE_WORD, PIECE_OPERATOR, PIECE_GROUP, PIECE_STATEMENT, PIECE_KINDS } PieceKind;

typedef struct {
  const uint8_t *start, *end;
} Piece;

static bool is_word(uint8_t c) { return isalnum(c) || c == '_'; }

static bool is_one_of(uint8_t c, const char *set) { return c && strchr(set, c); }

static bool is_operator(uint8_t c) { return is_one_of(c, "+-*/%<>=!&|^"); }

static Piece run_at(Piece text, const uint8_t *at, bool (*belongs)(uint8_t c)) {
  while (at < text.end && !belongs(*at)) at++;
  Piece run = {at, at};
  while (run.start > text.start && belongs(run.start[-1])) run.start--;
  while (run.end < text.end && belongs(*run.end)) run.end++;
  return run;
}

/* From the next of `openers` on, up to one of `closers` outside any brackets. */
static Piece bracketed_at(Piece text, const uint8_t *at, const char *openers, const char *closers) {
  while (at < text.end && !is_one_of(*at++, openers)) continue;
  Piece piece = {at, at};
  for (int depth = 0; piece.end < text.end; piece.end++) {
    depth += is_one_of(*piece.end, "({[") - is_one_of(*piece.end, ")}]");
    if (depth < 0) break;
    if (depth == 0 && is_one_of(*piece.end, closers)) return (Piece){at, piece.end + 1};
  }
  return piece;
}

static Piece random_piece(Piece text, PieceKind kind, unsigned *seed) {
  const uint8_t *at = text.start + (size_t)rand_r(seed) % (size_t)(text.end - text.start + 1);
  if (kind <= PIECE_OPERATOR) return run_at(text, at, kind == PIECE_WORD ? is_word : is_operator);
  return kind == PIECE_GROUP ? bracketed_at(text, at, "(", "") : bracketed_at(text, at, ";{", ";}");
}

/* Writes `text`, with a piece of `donor` in it, to `out`. Gives the length, or 0 if that is past `capacity`. */
static size_t graft(Piece text, Piece donor, uint8_t *out, size_t capacity, unsigned *seed) {
  const PieceKind kind = (PieceKind)(rand_r(seed) % PIECE_KINDS);
  Piece old = random_piece(text, kind, seed);
  if (kind == PIECE_STATEMENT && rand_r(seed) % 2) old.end = old.start;
  const bool changes_kind = kind == PIECE_WORD && rand_r(seed) % 4 == 0;
  const Piece parts[] = {
      {text.start, old.start}, random_piece(donor, changes_kind ? PIECE_GROUP : kind, seed), {old.end, text.end}};
  size_t length = 0;
  for (size_t i = 0; i < 3; i++) {
    const size_t count = (size_t)(parts[i].end - parts[i].start);
    if (length + count > capacity) return 0;
    memcpy(out + length, parts[i].start, count);
    length += count;
  }
  return length;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t capacity, unsigned seed) {
  const Piece text = {bytes, bytes + length};
  uint8_t *grafted = malloc(capacity);
  const size_t grafted_length = rand_r(&seed) % 4 ? graft(text, text, grafted, capacity, &seed) : 0;
  memcpy(bytes, grafted, grafted_length);
  free(grafted);
  return grafted_length ? grafted_length : LLVMFuzzerMutate(bytes, length, capacity);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_length, const uint8_t *second, size_t second_length,
                                 uint8_t *out, size_t capacity, unsigned seed) {
  return graft((Piece){first, first + first_length}, (Piece){second, second + second_length}, out, capacity, &seed);
}
