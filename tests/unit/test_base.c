/* The containers, texts and messages that every pass builds on. */
#include "base/diagnostics.h"
#include "base/lines.h"
#include "base/map.h"
#include "base/spelling.h"
#include "base/utf8.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

static Arena *arena;

TEST(memory_is_zeroed_aligned_and_apart) {
  for (size_t size = 0; size < 1 << 20; size = 2 * size + 1) {
    char *bytes = arena_alloc(arena, size);
    assert_int_equal((uintptr_t)bytes % _Alignof(max_align_t), 0);
    for (size_t i = 0; i < size; i++) assert_int_equal(bytes[i], 0);
    memset(bytes, 1, size);
  }
}

TEST(a_map_keeps_every_key_as_it_grows) {
  static char values[5000];
  Map map = {0};
  assert_null(map_get(&map, ""));
  for (size_t i = 0; i < 2 * COUNT_OF(values); i++)
    map_put(arena, &map, arena_format(arena, "%zu", i / 2), values + i / 2 * (i % 2));
  assert_int_equal(map.count, COUNT_OF(values));
  for (size_t i = 0; i < COUNT_OF(values); i++)
    assert_ptr_equal(map_get(&map, arena_format(arena, "%zu", i)), values + i);
  assert_null(map_get(&map, "5000"));
}

TEST(only_well_formed_characters_have_a_size) {
  assert_int_equal(utf8_character_size("é"), 2);
  assert_int_equal(utf8_character_size("\xf4\x8f\xbf\xbf"), 4);
  static const char *const malformed[] = {"\x80",         "\xc0\xaf",         "\xe0\x9f\xbf",
                                          "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe2\x82"};
  for (size_t i = 0; i < COUNT_OF(malformed); i++) assert_int_equal(utf8_character_size(malformed[i]), 0);
}

TEST(strings_are_escaped_for_c_and_json) {
  static const char text[] = "\"\\\n\0011é\xff?\?/";
  Buffer json = {.arena = arena};
  buffer_add_json_string(&json, text);
  assert_string_equal(buffer_text(&json), "\"\\\"\\\\\\n\\u00011é\\u00ff?\?/\"");
  assert_string_equal(quoted(arena, text), "\"\\\"\\\\\\n\\0011é\\377?\\?/\"");
}

static void assert_only_comments(const char *text) {
  for (const char *end; *text; text = end + 1) {
    end = strchr(text, '\n');
    assert_memory_equal(text, "//", 2);
    assert_in_range(end - text, 2, COLUMN_LIMIT);
    assert_false(end[-1] == '\\' || end[-1] == ' ' || (end - text >= 3 && memcmp(end - 3, "?\?/", 3) == 0));
    for (const char *at = text; at < end; at += utf8_character_size(at))
      assert_true(utf8_character_size(at) && (unsigned char)*at >= ' ');
  }
}

TEST(any_text_stays_a_comment) {
  static const char *const pieces[] = {
      "\\", " ", "\n", "\r", "?\?/", "*/", "é", "\xff", "\t", "word", "longer_word_here"};
  unsigned seed = 1;
  for (int round = 0; round < 5000; round++) {
    Buffer line = {.arena = arena}, out = line;
    buffer_add(&line, "// ");
    const bool is_one_line = round % 2;
    for (int count = rand_r(&seed) % 200; count > 0; count--) {
      const char *piece = pieces[(size_t)rand_r(&seed) % COUNT_OF(pieces)];
      if (!is_one_line || *piece != '\n') buffer_add(&line, piece);
    }
    add_code_line(&out, buffer_text(&line));
    assert_only_comments(buffer_text(&out));
  }
}

/* Each `%s` stands for a name of 40 letters. */
static void assert_broken(const char *line, const char *wanted) {
  static const char name[] = "abcdefghijabcdefghijabcdefghijabcdefghij";
  Buffer out = {.arena = arena};
  add_code_line(&out, arena_format(arena, line, name, name, name));
  assert_string_equal(buffer_text(&out), arena_format(arena, wanted, name, name, name));
}

TEST(long_code_breaks_at_its_loosest_operator_and_hangs_from_a_bracket) {
  assert_broken("x = a ? %s : %s || %s ? b : c;", "x = a ? %s :\n    %s || %s ? b : c;\n");
  assert_broken("function(and_a_very_long_one_%s(%s, %s));",
                "function(and_a_very_long_one_%s(%s,\n             %s));\n");
}

TEST(shared_indentation_is_dropped) {
  assert_string_equal(dedented(arena, "\n    one\n\n      two\n  "), "one\n\n  two");
  assert_string_equal(dedented(arena, " \n "), "");
}

TEST(only_a_near_name_is_offered) {
  static const char *const cases[][2] = {{"cahce", "cache"}, {"BODY", "body"}, {"ranges", "range"}, {"colour", NULL}};
  static const char *const names[] = {"range", "body", "cache", "lanes"};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Speller speller = {.wrong = cases[i][0]};
    for (size_t j = 0; j < COUNT_OF(names); j++) speller_offer(&speller, names[j]);
    assert_string_equal(speller.best ? speller.best : "", cases[i][1] ? cases[i][1] : "");
  }
}

static const char *printed(Diagnostics *diagnostics) {
  enum { ROOM = 4096 };
  char *text = arena_alloc(arena, ROOM);
  FILE *out = fmemopen(text, ROOM, "w");
  diag_print(diagnostics, out, false);
  fclose(out);
  return text;
}

TEST(messages_come_once_and_in_the_order_of_the_source) {
  static const char bytes[] = "\xef\xbb\xbfone\r\n\té two\rend";
  const Source *source = source_new(arena, "s.lua", bytes, strlen(bytes));
  Diagnostics *diagnostics = diag_new(arena, false);
  for (int i = 0; i < 2; i++) {
    diag_error(diagnostics, (Location){source, 8}, "later\033\nline");
    diag_note(diagnostics, (Location){source, source->length}, "see");
  }
  diag_warning(diagnostics, (Location){source, 0}, "earlier");
  assert_int_equal(diag_error_count(diagnostics), 2);
  assert_string_equal(printed(diagnostics), "s.lua:1:1: warning: earlier\none\n^\n"
                                            "s.lua:2:4: error: later? line\n\té two\n\t  ^\n"
                                            "s.lua:3:4: note: see\nend\n   ^\n");
  assert_string_equal(printed(diagnostics), "");
}

TEST(of_a_long_line_only_the_part_round_the_caret_is_shown) {
  const char *line = arena_format(arena, "%5000s%5000s", "here", "");
  Diagnostics *diagnostics = diag_new(arena, true);
  diag_warning(diagnostics, (Location){source_new(arena, "s.lua", line, strlen(line)), 4996}, "odd");
  assert_string_equal(printed(diagnostics),
                      arena_format(arena, "s.lua:1:4997: error: odd [-Werror]\n%164s%156s\n%161s\n", "here", "", "^"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(memory_is_zeroed_aligned_and_apart),
      cmocka_unit_test(a_map_keeps_every_key_as_it_grows),
      cmocka_unit_test(only_well_formed_characters_have_a_size),
      cmocka_unit_test(strings_are_escaped_for_c_and_json),
      cmocka_unit_test(any_text_stays_a_comment),
      cmocka_unit_test(long_code_breaks_at_its_loosest_operator_and_hangs_from_a_bracket),
      cmocka_unit_test(shared_indentation_is_dropped),
      cmocka_unit_test(only_a_near_name_is_offered),
      cmocka_unit_test(messages_come_once_and_in_the_order_of_the_source),
      cmocka_unit_test(of_a_long_line_only_the_part_round_the_caret_is_shown),
  };
  arena = arena_new();
  const int failures = cmocka_run_group_tests(tests, NULL, NULL);
  arena_free(arena);
  return failures;
}
