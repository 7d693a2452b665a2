/* `warpwright generate`: writes each module's two files, or with --check shows how they would change. */
#include "base/files.h"
#include "base/process.h"
#include "cli/pipeline.h"
#include "cli/terminal.h"
#include "cli/workspace.h"
#include "emit/emit.h"

#include <errno.h>
#include <string.h>

typedef struct {
  Arena *arena;
  const Options *options;
  Map specs_by_stem;
  Buffer rules; /* of the depfile */
} Run;

static bool write_files(Arena *arena, const File *files, size_t count) {
  const char *folder = path_folder(arena, files[0].path);
  if (folder_make(arena, folder) && files_write(arena, files, count)) return true;
  print_error("cannot write %s: %s", files[0].path, strerror(errno));
  return false;
}

static void show_difference(Arena *arena, const File *wanted) {
  File copy = *wanted;
  copy.path = workspace_file(arena, "wanted");
  if (!write_files(arena, &copy, 1)) return;
  const char *const words[] = {
      "diff",    "-au",        "--label", wanted->path,
      "--label", wanted->path, "--",      file_exists(wanted->path) ? wanted->path : "/dev/null",
      copy.path};
  fflush(stdout);
  const ProcessResult result = process_run(arena, &(Command){.arguments = {(const char **)words, COUNT_OF(words), 0}});
  if (result.status != 1 && result.failure) print_error("diff %s", result.failure);
}

static bool check_files(Arena *arena, const File *files, size_t count) {
  bool are_current = true;
  for (size_t i = 0; i < count; i++) {
    if (file_is_current(arena, &files[i])) continue;
    are_current = false;
    if (workspace_open(arena, NULL)) show_difference(arena, &files[i]);
    workspace_close(arena);
    print_error("%s is %s; run generate without --check", files[i].path,
                file_exists(files[i].path) ? "out of date" : "missing");
  }
  return are_current;
}

/* As Make, Ninja and CMake all read it. A backslash is only special before a character that needs one itself. */
static bool add_make_word(Buffer *out, const char *path) {
  if (strpbrk(path, "\n\r\t") || path[strlen(path) - 1] == '\\') {
    print_error("a depfile cannot name \"%s\", which has a line end, a tab or a final backslash", path);
    return false;
  }
  for (const char *c = path; *c; c++) {
    const char after_backslashes = c[strspn(c, "\\")];
    if (after_backslashes == ' ' || after_backslashes == '#') buffer_add(out, "\\");
    if (*c == '$') buffer_add(out, "$");
    buffer_add_bytes(out, c, 1);
  }
  return true;
}

static bool add_rule(Run *run, const char *target, StringList dependencies) {
  bool is_sound = add_make_word(&run->rules, target);
  buffer_add(&run->rules, ":");
  FOR_EACH (dependency, dependencies) {
    const char *absolute = path_resolve(run->arena, *dependency);
    buffer_add(&run->rules, " \\\n  ");
    is_sound &= add_make_word(&run->rules, absolute ? absolute : *dependency);
  }
  buffer_add(&run->rules, "\n");
  return is_sound;
}

static bool claim_stem(Run *run, const ModuleSpec *spec) {
  const char *other = map_get(&run->specs_by_stem, spec->stem);
  if (other)
    print_error("%s and %s would both write %s.cu", other, spec->path, spec->stem);
  else
    map_put(run->arena, &run->specs_by_stem, arena_format(run->arena, "%s", spec->stem),
            arena_format(run->arena, "%s", spec->path));
  return !other;
}

static File output_file(Arena *arena, const char *folder, const ModuleSpec *spec, const char *extension,
                        const char *text) {
  return (File){path_join(arena, folder, arena_format(arena, "%s.%s", spec->stem, extension)), text, strlen(text)};
}

static bool generate_module(Run *run, Arena *arena, const char *path) {
  const Options *options = run->options;
  ModulePlan *plan = pipeline_plan(arena, options, path);
  if (!plan || !claim_stem(run, plan->module->spec)) return false;
  const ModuleSpec *spec = plan->module->spec;
  const ModuleText text = emit_module(arena, plan, options->line_directives);
  const File files[] = {output_file(arena, options->output_folder, spec, "cu", text.source),
                        output_file(arena, options->output_folder, spec, "h", text.header)};
  if (options->check) return check_files(arena, files, COUNT_OF(files));
  return (!options->depfile || add_rule(run, files[0].path, spec->dependencies)) &&
         write_files(arena, files, COUNT_OF(files));
}

int command_generate(Arena *arena, const Options *options) {
  Run run = {arena, options, .rules.arena = arena};
  bool succeeded = true;
  FOR_EACH (path, options->specs) {
    Arena *of_spec = arena_new();
    succeeded &= generate_module(&run, of_spec, *path);
    arena_free(of_spec);
  }
  if (succeeded && run.rules.length)
    succeeded = write_files(arena, &(File){options->depfile, run.rules.chars, run.rules.length}, 1);
  return succeeded ? STATUS_OK : STATUS_FAULT;
}
