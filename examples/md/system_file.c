/* Reads a system's file: lines of a name and its numbers, then the line `atoms`, then a line for each atom. */
#include "support.h"
#include "system.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ATOM_COLUMNS = 9, REFERENCE_COLUMNS = 6, MOST_WORDS = ATOM_COLUMNS + REFERENCE_COLUMNS, NO_ATOM = -1 };

/* Far beyond any physical value, and small enough for products of a few to stay finite in single precision. */
static const double LARGEST_NUMBER = 1e9;

typedef struct {
  const char *path;
  FILE *file;
  char *text;
  size_t capacity;
  int line;
  int count; /* of the line's words, also those past MOST_WORDS */
  char *words[MOST_WORDS];
} Reader;

#define FAULT(reader, format, ...) die("%s: line %d: " format, (reader)->path, (reader)->line, __VA_ARGS__)

/* Goes on to the next line that holds more than a comment. Returns false at the end of the file. */
static bool next_line(Reader *reader) {
  static const char blanks[] = " \t\r\n", byte_order_mark[] = "\xEF\xBB\xBF";
  for (ssize_t length; (length = getline(&reader->text, &reader->capacity, reader->file)) >= 0;) {
    char *text = reader->text;
    if (++reader->line == 1 && !strncmp(text, byte_order_mark, 3)) text += 3;
    if (memchr(reader->text, 0, length)) FAULT(reader, "%s", "it has a zero byte; save the file as UTF-8 text");
    const char *end = text + strcspn(text, "\r");
    if (end[strspn(end, blanks)]) FAULT(reader, "%s", "it goes on after a carriage return; end lines with LF or CRLF");
    text[strcspn(text, "#")] = 0;
    reader->count = 0;
    for (char *word = strtok(text, blanks); word; word = strtok(NULL, blanks), reader->count++)
      if (reader->count < MOST_WORDS) reader->words[reader->count] = word;
    if (reader->count > 0) return true;
  }
  if (ferror(reader->file)) die("cannot read %s: %s", reader->path, strerror(errno));
  if (reader->line == 0) die("%s is empty", reader->path);
  return false;
}

static double finite_number(const Reader *reader, int word, const char *what) {
  char *end;
  const double value = strtod(reader->words[word], &end);
  if (*end) FAULT(reader, "%s is \"%.40s\", which is not a number", what, reader->words[word]);
  if (!isfinite(value)) FAULT(reader, "%s is %.40s, which is not finite", what, reader->words[word]);
  return value;
}

static double number(const Reader *reader, int word, const char *what, double least, double most) {
  const double value = finite_number(reader, word, what);
  if (value < least || value > most)
    FAULT(reader, "%s is %.40s, but must be from %.10g to %.10g", what, reader->words[word], least, most);
  return value;
}

static int integer(const Reader *reader, int word, const char *what, int least, int most) {
  const double value = number(reader, word, what, least, most);
  if (value != floor(value)) FAULT(reader, "%s is %.40s, which is not a whole number", what, reader->words[word]);
  return (int)value;
}

static void read_box(const Reader *reader, System *system) {
  double edges = 1;
  for (int d = 0; d < 3; d++) {
    for (int c = 0; c < 3; c++) system->box[d][c] = number(reader, 1 + 3 * d + c, "box", -1e6, 1e6);
    edges *= sqrt(dot3(system->box[d], system->box[d]));
  }
  if (box_volume(system) <= 1e-6 * fmax(edges, 1e-3))
    FAULT(reader, "%s", "the box is singular: its three vectors span no volume");
}

typedef enum { NATOMS, BOX, RC, BETA, EWALD_SHIFT, EPSFAC, ORDER, GRID, FIRST_OPTIONAL, SETTING_COUNT = 12 } Setting;

static const struct {
  const char *name;
  int numbers;
} settings[SETTING_COUNT] = {{"natoms", 1},      {"box", 9},       {"rc", 1},    {"beta", 1},
                             {"ewald_shift", 1}, {"epsfac", 1},    {"order", 1}, {"grid", 3},
                             {"e_lj", 1},        {"e_coul_sr", 1}, {"e_rec", 1}, {"e_total", 1}};

static void read_setting(const Reader *reader, Setting setting, System *system) {
  const char *name = settings[setting].name;
  switch (setting) {
  case NATOMS: system->natoms = integer(reader, 1, name, 1, MOST_ATOMS); break;
  case BOX: read_box(reader, system); break;
  case RC: system->rc = number(reader, 1, name, 1e-3, 1e3); break;
  case BETA: system->beta = number(reader, 1, name, 1e-3, 1e4); break;
  case EWALD_SHIFT: system->ewald_shift = number(reader, 1, name, 0, LARGEST_NUMBER); break;
  case EPSFAC: system->epsfac = number(reader, 1, name, 0, LARGEST_NUMBER); break;
  case ORDER:
    if (finite_number(reader, 1, name) != 4) FAULT(reader, "order is %.40s, but only 4 is supported", reader->words[1]);
    break;
  case GRID:
    for (int d = 0; d < 3; d++) system->grid[d] = integer(reader, 1 + d, name, SMALLEST_GRID, LARGEST_GRID);
    if ((double)system->grid[0] * system->grid[1] * system->grid[2] > MOST_GRID_POINTS)
      FAULT(reader, "the grid has more than %d points", MOST_GRID_POINTS);
    break;
  default: finite_number(reader, 1, name);
  }
}

static void read_settings(Reader *reader, System *system) {
  bool seen[SETTING_COUNT] = {false};
  for (;;) {
    if (!next_line(reader)) FAULT(reader, "%s", "the file ends before the line \"atoms\"");
    const char *name = reader->words[0];
    if (!strcmp(name, "atoms") && reader->count == 1) break;
    Setting setting = NATOMS;
    while (setting < SETTING_COUNT && strcmp(name, settings[setting].name) != 0) setting++;
    if (setting == SETTING_COUNT) FAULT(reader, "\"%.40s\" is no setting, and not the line \"atoms\"", name);
    if (seen[setting]) FAULT(reader, "%s is given twice", name);
    if (reader->count - 1 != settings[setting].numbers)
      FAULT(reader, "%s has %d values, but takes %d", name, reader->count - 1, settings[setting].numbers);
    read_setting(reader, setting, system);
    seen[setting] = true;
  }
  for (Setting setting = NATOMS; setting < FIRST_OPTIONAL; setting++)
    if (!seen[setting]) FAULT(reader, "%s must be given before the atoms", settings[setting].name);
}

static void read_atom(const Reader *reader, int i, System *system) {
  if (reader->count != ATOM_COLUMNS && reader->count != MOST_WORDS)
    FAULT(reader, "an atom has %d columns, or %d with reference forces, but this has %d", ATOM_COLUMNS, MOST_WORDS,
          reader->count);
  if (finite_number(reader, 0, "the index") != i)
    FAULT(reader, "the index is %.40s, but must be %d", reader->words[0], i);
  Atom *atom = &system->atoms[i];
  for (int d = 0; d < 3; d++) atom->x[d] = number(reader, 1 + d, "a coordinate", -LARGEST_NUMBER, LARGEST_NUMBER);
  atom->q = number(reader, 4, "the charge", -LARGEST_NUMBER, LARGEST_NUMBER);
  atom->c6 = number(reader, 5, "c6", 0, LARGEST_NUMBER);
  atom->c12 = number(reader, 6, "c12", 0, LARGEST_NUMBER);
  for (int word = 7; word < ATOM_COLUMNS; word++) {
    const double j = finite_number(reader, word, "an exclusion");
    if (j != floor(j) || j < NO_ATOM || j >= system->natoms)
      FAULT(reader, "the exclusion %.40s names no atom; they go from 0 to %d", reader->words[word], system->natoms - 1);
    if (j != NO_ATOM && j != i) system->exclusions[system->exclusion_count++] = (Pair){i, (int)j};
  }
  for (int word = ATOM_COLUMNS; word < reader->count; word++) finite_number(reader, word, "a reference force");
}

System system_read(const char *path) {
  Reader reader = {.path = path, .file = fopen(path, "r")};
  if (!reader.file) die("cannot read %s: %s", path, strerror(errno));
  System system = {0};
  read_settings(&reader, &system);

  system.atoms = allocate(system.natoms, sizeof(Atom));
  system.exclusions = allocate(system.natoms, 2 * sizeof(Pair));
  for (int i = 0; i < system.natoms; i++) {
    if (!next_line(&reader)) FAULT(&reader, "the file ends after %d of its %d atoms", i, system.natoms);
    read_atom(&reader, i, &system);
  }
  if (next_line(&reader)) FAULT(&reader, "there are more atoms than the %d that natoms gives", system.natoms);
  system_sort_exclusions(&system);

  free(reader.text);
  fclose(reader.file);
  return system;
}
