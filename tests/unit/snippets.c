/* See snippets.h. */
#include "snippets.h"

#include "base/buffer.h"
#include "base/files.h"

#include <stdlib.h>
#include <string.h>

int snippets_open(void **state) {
  Arena *arena = arena_new();
  *state = arena_copy(arena, &(Snippets){arena, diag_new(arena, false)}, sizeof(Snippets));
  return 0;
}

int snippets_close(void **state) {
  arena_free(((Snippets *)*state)->arena);
  return 0;
}

const Text *snippet_text(Snippets *snippets, const char *chars) {
  Text *text = arena_copy(snippets->arena, &(Text){chars, .length = strlen(chars)}, sizeof(Text));
  const Location start = {.source = source_new(snippets->arena, "t", chars, text->length)};
  PUSH(snippets->arena, text->spans, (TextSpan){0, start, true});
  return text;
}

TokenList snippet_preprocessed(Snippets *snippets, const char *chars) {
  return preprocess(snippets->arena, snippets->diagnostics, macros_new(snippets->arena, NULL),
                    snippet_text(snippets, chars));
}

const Module *snippet_module(Snippets *snippets, const char *lua) {
  Arena *arena = snippets->arena;
  const char *folder = folder_make_temporary(arena);
  const File file = {path_join(arena, folder, "s.lua"), lua, strlen(lua)};
  assert_true(files_write(arena, &file, 1));
  const ModuleSpec *spec = spec_load(arena, snippets->diagnostics, file.path, &(SpecOptions){0});
  const Module *module = check_module(arena, snippets->diagnostics, spec);
  folder_remove(arena, folder);
  assert_string_equal(snippet_messages(snippets), "");
  return module;
}

const Instance *snippet_instance(Snippets *snippets, const char *fields, const char *body) {
  const char *lua = arena_format(snippets->arena, "kernel 'k' { %s, body = [=[ %s ]=] }", fields, body);
  return snippet_module(snippets, lua)->kernels.items[0]->instances.items[0];
}

const char *snippet_tokens(Snippets *snippets, TokenList tokens) {
  Buffer out = {.arena = snippets->arena};
  FOR_EACH (token, tokens)
    if (*token->text) buffer_format(&out, "%s%s", out.length ? " " : "", token->text);
  return buffer_text(&out);
}

const char *snippet_messages(Snippets *snippets) {
  char *chars;
  size_t length;
  FILE *stream = open_memstream(&chars, &length);
  diag_print(snippets->diagnostics, stream, false);
  fclose(stream);
  const char *messages = arena_string(snippets->arena, chars, length);
  free(chars);
  return messages;
}
