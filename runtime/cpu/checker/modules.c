/* nm is run once for each module whose __shared__ variables a kernel uses, and addr2line only for a report. */
#define _GNU_SOURCE
#include "modules.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <warpwright/cpu/machine.h>

/* The loader */

/* A search for the module that holds an address. */
typedef struct {
  uintptr_t address;
  ww_region region; /* a segment, or the thread_local variables */
  const char *path; /* empty for the program */
  uintptr_t base;
  unsigned long long unloads; /* so far; after another, a different module may have this base */
} module;

static int try_module(struct dl_phdr_info *info, size_t size, void *data) {
  (void)size;
  module *search = data;
  for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum; segment++) {
    ww_region region = {.begin = info->dlpi_addr + segment->p_vaddr, .bytes = segment->p_memsz};
    if (segment->p_type == PT_TLS && info->dlpi_tls_data) {
      region.begin = (uintptr_t)info->dlpi_tls_data;
      region.memory = WW_MEMORY_SHARED;
    } else if (segment->p_type == PT_LOAD) {
      region.memory = segment->p_flags & PF_W ? WW_MEMORY_GLOBAL : WW_MEMORY_UNWATCHED;
    }
    if (region.memory == WW_MEMORY_NONE || search->address - region.begin >= region.bytes) continue;
    *search = (module){search->address, region, info->dlpi_name, info->dlpi_addr, info->dlpi_subs};
    return true;
  }
  return false;
}

static bool find_module(const void *address, module *found) {
  *found = (module){.address = (uintptr_t)address};
  return dl_iterate_phdr(try_module, found);
}

bool ww_find_thread_locals(const void *address, ww_region *found) {
  module owner;
  if (!find_module(address, &owner) || owner.region.memory != WW_MEMORY_SHARED) return false;
  *found = owner.region;
  return true;
}

/* binutils */

typedef struct {
  FILE *output; /* NULL if it could not be started */
  pid_t process;
  char *line;
  size_t room;
} tool;

/* Puts the module's file in `words[file]`, and starts the program. */
static tool start_tool(const char **words, int file, const module *subject) {
  tool started = {0};
  char own_path[64];
  snprintf(own_path, sizeof own_path, "/proc/%d/exe", (int)getpid());
  words[file] = subject->path[0] ? subject->path : own_path;
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return started;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  /* The environment is empty, so that the output is not translated and nothing is preloaded. */
  if (posix_spawnp(&started.process, words[0], &actions, NULL, (char **)words, (char *[]){NULL}) == 0)
    started.output = fdopen(ends[0], "r");
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (!started.output) close(ends[0]);
  words[file] = NULL;
  return started;
}

static bool read_line(tool *running) {
  if (!running->output || getline(&running->line, &running->room, running->output) < 0) return false;
  running->line[strcspn(running->line, "\n")] = '\0';
  return true;
}

static void end_tool(tool *running) {
  free(running->line);
  if (!running->output) return;
  fclose(running->output);
  while (waitpid(running->process, NULL, 0) < 0 && errno == EINTR) continue;
}

/* __shared__ variables */

typedef struct variable {
  struct variable *next;
  size_t offset, bytes;
  bool is_guard; /* the compiler's note of whether a constructor has run */
  char name[WW_NAME_BYTES];
} variable;

typedef struct symbol_table {
  struct symbol_table *next;
  uintptr_t base;
  unsigned long long unloads;
  variable *variables;
} symbol_table;

/* Cuts the last field off a line of nm's, and gives it. */
static const char *cut_field(char *line) {
  char *bar = strrchr(line, '|');
  if (!bar) return "";
  *bar = '\0';
  return bar + 1;
}

/* The fields are name, value, class, type, size, line and section. A name is such as "kernel(int*)::tile". */
static void add_variable(symbol_table *table, char *line) {
  const char *fields[6];
  for (int i = 5; i >= 0; i--) fields[i] = cut_field(line);
  variable *added = strstr(fields[2], "TLS") ? calloc(1, sizeof *added) : NULL;
  if (!added) return;
  added->offset = strtoull(fields[0], NULL, 16);
  added->bytes = strtoull(fields[3], NULL, 16);
  added->is_guard = strstr(line, "guard variable for ") || strstr(line, "__tls_guard");
  const char *name = strrchr(line, ':') ? strrchr(line, ':') + 1 : line;
  snprintf(added->name, sizeof added->name, "%.*s", (int)strcspn(name, " .["), name);
  added->next = table->variables;
  table->variables = added;
}

static void read_variables(symbol_table *table, const module *owner) {
  const char *words[] = {"nm", "--format=sysv", "--demangle", "--defined-only", "--", "FILE", NULL};
  tool nm = start_tool(words, 5, owner);
  while (read_line(&nm)) add_variable(table, nm.line);
  end_tool(&nm);
}

/* The tables are kept for good. */
static const variable *variables_of(const module *owner) {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  static symbol_table *tables;
  pthread_mutex_lock(&mutex);
  symbol_table *table = tables;
  while (table && (table->base != owner->base || table->unloads != owner->unloads)) table = table->next;
  if (!table && (table = malloc(sizeof *table))) {
    *table = (symbol_table){tables, owner->base, owner->unloads, NULL};
    tables = table;
    read_variables(table, owner);
  }
  pthread_mutex_unlock(&mutex);
  return table ? table->variables : NULL;
}

static size_t distance_to(const variable *candidate, size_t offset) {
  if (offset < candidate->offset) return candidate->offset - offset;
  return offset < candidate->offset + candidate->bytes ? 0 : offset - (candidate->offset + candidate->bytes) + 1;
}

/* kernel.h aligns every __shared__ variable. A table without such a variable has been stripped of its local symbols. */
static bool is_shared_variable(const variable *candidate) {
  return candidate->offset % WW_CPU_SHARED_ALIGNMENT == 0 && !candidate->is_guard && candidate->bytes > 0;
}

bool ww_find_in_modules(const void *address, ww_region *found) {
  module owner;
  if (!find_module(address, &owner)) return false;
  *found = owner.region;
  if (found->memory != WW_MEMORY_SHARED) return true;

  const size_t offset = (uintptr_t)address - owner.region.begin;
  const variable *nearest = NULL;
  for (const variable *candidate = variables_of(&owner); candidate; candidate = candidate->next) {
    const size_t distance = distance_to(candidate, offset);
    if (distance > 0 && !is_shared_variable(candidate)) continue;
    if (!nearest || distance < distance_to(nearest, offset)) nearest = candidate;
  }
  if (!nearest || distance_to(nearest, offset) > WW_CPU_SHARED_ALIGNMENT / 2) return true;
  *found = (ww_region){.begin = owner.region.begin + nearest->offset,
                       .bytes = nearest->bytes,
                       .memory = nearest->is_guard ? WW_MEMORY_UNWATCHED : WW_MEMORY_SHARED,
                       .name = nearest->name};
  return true;
}

/* Lines */

static bool is_authors(const char *function, const char *file) {
  /* The compiler writes a struct's copies, and gives them the line of its definition. */
  static const char *const copies[] = {"aSERK", "aSEO", "C1ERK", "C2ERK", "C1EO", "C2EO"};
  for (size_t i = 0; i < sizeof copies / sizeof *copies; i++)
    if (strstr(function, copies[i])) return false;
  return !strstr(file, "include/warpwright/") && !strstr(file, "/include/c++/") && strcmp(function, "operator=") != 0;
}

/* addr2line gives two lines for each function, inlined ones too: its name, and then FILE:LINE. */
static int read_source_lines(tool *addr2line, ww_source_line *lines, int room) {
  int count = 0;
  char function[256];
  while (read_line(addr2line)) {
    snprintf(function, sizeof function, "%s", addr2line->line);
    char *colon = read_line(addr2line) ? strrchr(addr2line->line, ':') : NULL;
    if (!colon) break;
    *colon = '\0';
    const int line = atoi(colon + 1);
    if (count == room || line == 0 || !is_authors(function, addr2line->line)) continue;
    if (count > 0 && lines[count - 1].line == line && strcmp(lines[count - 1].file, addr2line->line) == 0) continue;
    snprintf(lines[count].file, sizeof lines[count].file, "%s", addr2line->line);
    lines[count++].line = line;
  }
  return count;
}

/* The outermost call is the back end's own, and a return address is that of the instruction after the call. */
int ww_lines_of(const ww_calls *calls, ww_source_line *lines, int room) {
  enum { OPTIONS = 5 };
  const char *words[OPTIONS + WW_MAX_CALLS + 1] = {"addr2line", "--functions", "--inlines", "--exe", "FILE"};
  char offsets[WW_MAX_CALLS][24];
  const int count = calls->count < WW_MAX_CALLS ? calls->count - 1 : calls->count;
  module owner;
  if (count < 1 || !find_module(calls->pcs[0], &owner)) return 0;
  for (int i = 0; i < count; i++) {
    snprintf(offsets[i], sizeof offsets[i], "%#jx", (uintmax_t)((uintptr_t)calls->pcs[i] - 1 - owner.base));
    words[OPTIONS + i] = offsets[i];
  }
  tool addr2line = start_tool(words, OPTIONS - 1, &owner);
  const int found = read_source_lines(&addr2line, lines, room);
  end_tool(&addr2line);
  return found;
}
