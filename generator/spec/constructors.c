/* A table keeps no trace of an entry that was nil, and passing on a field that may be missing is sound Lua, so a
 * misspelling can only be told from the source. In `{ out = answers.wantde }` the field is taken as misspelt if it is
 * all of the entry's value, its name occurs nowhere else, and a field with nearly that name is set somewhere. */
#include "spec/constructors.h"

#include "base/map.h"
#include "base/spelling.h"

#include <ctype.h>
#include <string.h>

/* Each is compared with every key, so their number bounds the time. */
enum { MOST_SUSPECTS = 100 };

typedef struct {
  const char *name;
  size_t mentions; /* as a name, or as a word in a quoted string */
  size_t settings; /* as the key of an entry, or the field of an assignment */
} Name;

/* An open bracket or block. */
typedef struct {
  const char *table; /* the brace that opened it, or NULL if it is no constructor */
  Name *key;         /* of the current entry, or NULL */
  bool is_plain;     /* so far, the entry's value only picks a part of the user's tables */
} Scope;

typedef struct {
  const Name *field, *key;
  Location at;
} FieldRead;

typedef struct {
  Arena *arena;
  Diagnostics *diagnostics;
  const Source *source;
  Map words, entries;
  LIST(const Name *) keys;
  LIST(Scope) scopes;
  LIST(FieldRead) reads;
} Scan;

static Location place_of(const Scan *scan, const char *at) {
  return (Location){scan->source, (size_t)(at - scan->source->chars)};
}

static Name *mention(Scan *scan, const char *start, const char *end) {
  const char *name = arena_string(scan->arena, start, (size_t)(end - start));
  Name *word = map_get(&scan->words, name);
  if (!word)
    map_put(scan->arena, &scan->words, name, word = arena_copy(scan->arena, &(Name){.name = name}, sizeof *word));
  word->mentions++;
  return word;
}

/* Keys are often made from strings. */
static void mention_words(Scan *scan, const char *start, const char *end) {
  for (const char *at = start; at < end; at++) {
    const char *word = at;
    while (at < end && is_name_character(*at)) at++;
    if (at != word) mention(scan, word, at);
  }
}

static void note_setting(Scan *scan, Name *word) {
  if (!word->settings++) PUSH(scan->arena, scan->keys, word);
}

static void take_key(Scan *scan, Scope *scope, Name *key, const char *at) {
  const char *entry = arena_format(scan->arena, "%p %s", (const void *)scope->table, key->name);
  const char *earlier = map_get(&scan->entries, entry);
  if (earlier)
    diag_error(scan->diagnostics, place_of(scan, at),
               "this table has '%s' already, on line %d, and Lua would keep only one", key->name,
               location_line(place_of(scan, earlier)));
  map_put(scan->arena, &scan->entries, entry, at);
  note_setting(scan, key);
  scope->key = key;
}

static void take_name(Scan *scan, Scope *scope, Lexeme before, Lexeme name) {
  Name *word = mention(scan, name.start, name.end);
  const Lexeme after = lexeme_of_code_from(name.end);
  if (!lexeme_is(before, ".")) {
    if (scope->table && lexeme_is(after, "="))
      take_key(scan, scope, word, name.start);
    else if (lexeme_is(name, "and or not defines math string table coroutine utf8"))
      scope->is_plain = false;
  } else if (lexeme_is(after, "=")) {
    note_setting(scan, word);
  } else if (scope->table && scope->is_plain && lexeme_is(after, ", ; }")) {
    PUSH(scan->arena, scan->reads, (FieldRead){word, scope->key, place_of(scan, name.start)});
  }
}

static void take(Scan *scan, Lexeme before, Lexeme lexeme) {
  Scope *scope = &scan->scopes.items[scan->scopes.count - 1];
  if (lexeme_is(lexeme, "{ ( [ function if do repeat"))
    PUSH(scan->arena, scan->scopes, (Scope){*lexeme.start == '{' ? lexeme.start : NULL, NULL, true});
  else if (lexeme_is(lexeme, "} ) ] end until"))
    scan->scopes.count -= scan->scopes.count > 1;
  else if (lexeme_is(lexeme, ", ;"))
    *scope = (Scope){scope->table, NULL, true};
  else if (lexeme.kind == LEXEME_NAME)
    take_name(scan, scope, before, lexeme);
  else if (lexeme.kind == LEXEME_QUOTED)
    mention_words(scan, lexeme.start, lexeme.end);
  else if (!lexeme_is(lexeme, ". ="))
    scope->is_plain = false;
}

static void scan_source(Scan *scan, const Source *source) {
  scan->source = source;
  scan->scopes.count = 0;
  PUSH(scan->arena, scan->scopes, (Scope){0});
  Lexeme before = lexeme_from("");
  for (Lexeme each = lexeme_of_code_from(source->chars); each.kind != LEXEME_END;
       each = lexeme_of_code_from(each.end)) {
    take(scan, before, each);
    before = each;
  }
}

/* A name that ends in a digit may well be computed, as in `t["a" .. i]`. */
static bool is_suspect(const Name *field) {
  return field->mentions == 1 && !isdigit((unsigned char)field->name[strlen(field->name) - 1]);
}

static void report_if_misspelt(const Scan *scan, const FieldRead *read) {
  Speller speller = {.wrong = read->field->name};
  FOR_EACH (key, scan->keys)
    if (*key != read->key || (*key)->settings > 1) speller_offer(&speller, (*key)->name);
  if (!speller.best) return;
  diag_error(scan->diagnostics, read->at, "nothing sets a field '%s', so this entry would be left out%s", speller.wrong,
             speller_hint(scan->arena, &speller));
  diag_note(scan->diagnostics, read->at, "if the field may be missing, write `or nil` after it");
}

void constructors_check(Diagnostics *diagnostics, SourceList sources, StringList defines) {
  Scan scan = {arena_new(), .diagnostics = diagnostics};
  FOR_EACH (define, defines) mention_words(&scan, *define, *define + strlen(*define));
  FOR_EACH (source, sources) scan_source(&scan, *source);
  size_t suspects = 0;
  FOR_EACH (read, scan.reads)
    if (is_suspect(read->field) && suspects++ < MOST_SUSPECTS) report_if_misspelt(&scan, read);
  arena_free(scan.arena);
}
