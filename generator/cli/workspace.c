/* A signal handler may not read a folder, so the paths that were handed out are remembered for it to unlink. */
#include "cli/workspace.h"

#include "base/files.h"
#include "base/process.h"
#include "cli/terminal.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

typedef struct Scratch {
  const char *path;
  const struct Scratch *older;
} Scratch;

static const char *folder;
static const char *_Atomic temporary_folder; /* the same, or NULL if it is kept */
static const Scratch *_Atomic newest;

static void clean_up_and_end(int number) {
  process_stop_child(); /* NOLINT(bugprone-signal-handler): it only calls kill */
  for (const Scratch *file = newest; file; file = file->older) unlink(file->path);
  if (temporary_folder) rmdir(temporary_folder);
  signal(number, SIG_DFL);
  raise(number);
}

bool workspace_open(Arena *arena, const char *keep) {
  folder = keep ? keep : folder_make_temporary(arena);
  if (folder) folder = folder_make(arena, folder) ? path_resolve(arena, folder) : NULL;
  if (!folder) {
    print_error("cannot make %s: %s", keep ? keep : "a temporary folder", strerror(errno));
    return false;
  }
  if (!keep) temporary_folder = folder;
  static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
  for (size_t i = 0; i < COUNT_OF(endings); i++)
    if (signal(endings[i], clean_up_and_end) == SIG_IGN) signal(endings[i], SIG_IGN);
  return true;
}

const char *workspace_file(Arena *arena, const char *name) {
  const Scratch file = {path_join(arena, folder, name), newest};
  if (temporary_folder) newest = arena_copy(arena, &file, sizeof file);
  unlink(file.path);
  return file.path;
}

void workspace_close(Arena *arena) {
  if (temporary_folder) folder_remove(arena, temporary_folder);
  newest = NULL;
  temporary_folder = NULL;
}
