/* Reads a system's file: lines of a name and its numbers, then the line `atoms`, then a line for each atom. */
#include "cell.h"
#include "support.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ATOM_COLUMNS = 9, REFERENCE_COLUMNS = 6, MOST_COLUMNS = ATOM_COLUMNS + REFERENCE_COLUMNS, NO_ATOM = -1 };

/* Far beyond any physical value, and small enough for products of a few to stay finite in single precision. */
static const double LARGEST_NUMBER = 1e9;

typedef struct {
  const char *path;
  FILE *file;
  char *text;
  size_t capacity;
  int line;
  char **words;
  int count, room; /* of words */
  double *masses;
  int mass_count;
} Reader;

#define FAULT(reader, format, ...) die("%s: line %d: " format, (reader)->path, (reader)->line, __VA_ARGS__)

static void add_word(Reader *reader, char *word) {
  if (reader->count > MOST_ATOMS) FAULT(reader, "it has more than %d words", MOST_ATOMS);
  if (reader->count == reader->room) {
    reader->room = 2 * reader->room + MOST_COLUMNS;
    reader->words = reallocate(reader->words, reader->room, sizeof *reader->words);
  }
  reader->words[reader->count++] = word;
}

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
    for (char *word = strtok(text, blanks); word; word = strtok(NULL, blanks)) add_word(reader, word);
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
    edges *= length3(system->box[d]);
  }
  if (box_volume(system) <= 1e-6 * fmax(edges, 1e-3))
    FAULT(reader, "%s", "the box is singular: its three vectors span no volume");
}

static void read_masses(Reader *reader) {
  reader->mass_count = reader->count - 1;
  if (reader->mass_count == 0) FAULT(reader, "%s", "masses has no values, but takes at least one");
  reader->masses = allocate(reader->mass_count, sizeof *reader->masses);
  for (int k = 0; k < reader->mass_count; k++)
    reader->masses[k] = number(reader, 1 + k, "a mass", 1e-3, LARGEST_NUMBER);
}

static void read_rigid(const Reader *reader, System *system) {
  system->leg = number(reader, 1, "a rigid distance", 1e-3, 1e3);
  system->base = number(reader, 2, "a rigid distance", 1e-3, 1e3);
  if (system->base > 1.99 * system->leg)
    FAULT(reader, "%s", "the rigid shape must be bent: its second distance can be at most 1.99 times its first");
}

typedef enum { NATOMS, BOX, RC, BETA, EWALD_SHIFT, EPSFAC, ORDER, GRID, MASSES, RIGID, SETTING_COUNT = 14 } Setting;
enum { REQUIRED_SETTINGS = MASSES, ANY_COUNT = 0 };

static const struct {
  const char *name;
  int numbers;
} settings[SETTING_COUNT] = {{"natoms", 1}, {"box", 9},       {"rc", 1},    {"beta", 1},           {"ewald_shift", 1},
                             {"epsfac", 1}, {"order", 1},     {"grid", 3},  {"masses", ANY_COUNT}, {"rigid", 2},
                             {"e_lj", 1},   {"e_coul_sr", 1}, {"e_rec", 1}, {"e_total", 1}};

static void read_setting(Reader *reader, Setting setting, System *system) {
  const char *name = settings[setting].name;
  switch (setting) {
  case NATOMS: system->natoms = integer(reader, 1, name, 1, MOST_ATOMS); break;
  case BOX: read_box(reader, system); break;
  case RC: system->rc = number(reader, 1, name, 1e-3, 1e3); break;
  case BETA: system->beta = number(reader, 1, name, 0.05, 1000); break;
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
  case MASSES: read_masses(reader); break;
  case RIGID: read_rigid(reader, system); break;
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
    if (settings[setting].numbers != ANY_COUNT && reader->count - 1 != settings[setting].numbers)
      FAULT(reader, "%s has %d values, but takes %d", name, reader->count - 1, settings[setting].numbers);
    read_setting(reader, setting, system);
    seen[setting] = true;
  }
  for (int setting = NATOMS; setting < REQUIRED_SETTINGS; setting++)
    if (!seen[setting]) FAULT(reader, "%s must be given before the atoms", settings[setting].name);
  if (seen[RIGID] && system->natoms % 3)
    FAULT(reader, "rigid takes the atoms in threes, but there are %d", system->natoms);
  if (reader->mass_count && system->natoms % reader->mass_count)
    FAULT(reader, "there are %d masses for %d atoms, so they do not repeat evenly", reader->mass_count, system->natoms);
}

static void read_atom(const Reader *reader, int i, System *system) {
  if (reader->count != ATOM_COLUMNS && reader->count != MOST_COLUMNS)
    FAULT(reader, "an atom has %d columns, or %d with reference forces, but this has %d", ATOM_COLUMNS, MOST_COLUMNS,
          reader->count);
  if (finite_number(reader, 0, "the index") != i)
    FAULT(reader, "the index is %.40s, but must be %d", reader->words[0], i);
  Atom *atom = &system->atoms[i];
  for (int d = 0; d < 3; d++) atom->x[d] = number(reader, 1 + d, "a coordinate", -LARGEST_NUMBER, LARGEST_NUMBER);
  atom->q = number(reader, 4, "the charge", -LARGEST_NUMBER, LARGEST_NUMBER);
  atom->c6 = number(reader, 5, "c6", 0, LARGEST_NUMBER);
  atom->c12 = number(reader, 6, "c12", 0, LARGEST_NUMBER);
  if (reader->masses) atom->mass = reader->masses[i % reader->mass_count];
  for (int word = 7; word < ATOM_COLUMNS; word++) {
    const double j = finite_number(reader, word, "an exclusion");
    if (j != floor(j) || j < NO_ATOM || j >= system->natoms)
      FAULT(reader, "the exclusion %.40s names no atom; they go from 0 to %d", reader->words[word], system->natoms - 1);
    if (j != NO_ATOM && j != i) system->exclusions[system->exclusion_count++] = (Pair){i, (int)j};
  }
  for (int word = ATOM_COLUMNS; word < reader->count; word++) finite_number(reader, word, "a reference force");
}

static void join_rigid_groups(System *system) {
  const Cell cell = cell_of(system);
  for (int i = 0; i < system->natoms; i++) cell_bring_near(&cell, system->atoms[i].x, system->atoms[i / 3 * 3].x);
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
  if (system.leg) join_rigid_groups(&system);

  free(reader.masses);
  free(reader.words);
  free(reader.text);
  fclose(reader.file);
  return system;
}
