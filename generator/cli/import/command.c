/* `warpwright import`: picks the kernels of a CUDA file, and writes a first spec for them. */
#include "base/files.h"
#include "base/spelling.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "cli/import/draft.h"
#include "cli/terminal.h"

#include <errno.h>
#include <string.h>

typedef LIST(const KernelOutline *) KernelList;

/* `name` may have some or all of the kernel's namespaces. NULL stands for any. */
static bool is_called(Arena *arena, const KernelOutline *kernel, const char *name) {
  if (!name) return true;
  const char *whole = arena_format(arena, "::%s%s", kernel->scope, kernel->name);
  if (starts_with(name, "::")) return strcmp(whole, name) == 0;
  const char *end = arena_format(arena, "::%s", name);
  return ends_with(whole, end);
}

static const char *switched_off(Arena *arena, const KernelOutline *kernel) {
  return arena_format(arena, "'%s' at line %d stands in an arm of an #if that is off; -D may switch it on",
                      kernel->name, location_line(kernel->at));
}

/* Why a kernel of that name, or any kernel, is in the text and yet not defined; or NULL. */
static const char *why_absent(Arena *arena, const CudaFile *file, const Outlines *outlines, const char *name) {
  const Outlines skipped = outline_heads(arena, file->skipped);
  FOR_EACH (kernel, skipped.kernels)
    if (is_called(arena, kernel, name)) return switched_off(arena, kernel);
  FOR_EACH (kernel, outlines->kernels)
    if (is_called(arena, kernel, name))
      return arena_format(arena, "'%s' is only declared, so import the file that defines it", kernel->name);
  const Outlines heads = outline_heads(arena, file->code);
  FOR_EACH (kernel, heads.kernels)
    if (is_called(arena, kernel, name))
      return arena_format(arena, "'%s' at line %d stands in a class or function, or after a brace that is not closed",
                          kernel->name, location_line(kernel->at));
  return NULL;
}

static void report_absent(Arena *arena, const CudaFile *file, const Outlines *outlines, const char *name) {
  Buffer found = {.arena = arena};
  Speller speller = {.wrong = name ? name : ""};
  FOR_EACH (kernel, outlines->kernels) {
    if (!kernel->is_defined) continue;
    speller_offer(&speller, kernel->name);
    buffer_format(&found, "\n  %s%s", kernel->scope, kernel->name);
  }
  const char *why = why_absent(arena, file, outlines, name), *path = file->source->path;
  const char *reason = why ? arena_format(arena, ": %s", why) : speller_hint(arena, &speller);
  if (found.length)
    print_error("%s defines no kernel '%s'%s\nIts kernels are:%s", path, name, reason, found.chars);
  else
    print_error("%s defines no __global__ function%s", path, reason);
}

/* A kernel that has another definition in an arm that is on is not missed. */
static void warn_of_skipped(Arena *arena, const CudaFile *file, KernelList chosen) {
  Map names = {0};
  FOR_EACH (kernel, chosen) map_put(arena, &names, (*kernel)->name, *kernel);
  const Outlines skipped = outline_heads(arena, file->skipped);
  FOR_EACH (kernel, skipped.kernels)
    if (!map_get(&names, kernel->name)) print_warning("%s", switched_off(arena, kernel));
}

/* Without names it is the file's own kernels, or else those of its headers. Empty after a fault. */
static KernelList choose(Arena *arena, const CudaFile *file, const Outlines *outlines, StringList names) {
  KernelList chosen = {0}, included = {0};
  bool *is_found = NEW_ARRAY(arena, bool, names.count + 1);
  FOR_EACH (kernel, outlines->kernels) {
    if (!kernel->is_defined) continue;
    bool is_wanted = !names.count && kernel->at.source == file->source;
    for (size_t i = 0; i < names.count; i++)
      if (is_called(arena, kernel, names.items[i])) is_wanted = is_found[i] = true;
    KernelList *list = is_wanted ? &chosen : &included;
    PUSH(arena, *list, kernel);
  }
  for (size_t i = 0; i < names.count; i++) {
    if (is_found[i]) continue;
    report_absent(arena, file, outlines, names.items[i]);
    return (KernelList){0};
  }
  if (!chosen.count && !included.count) report_absent(arena, file, outlines, NULL);
  return chosen.count ? chosen : included;
}

/* The way from one resolved folder to a file in another. */
static const char *relative_path(Arena *arena, const char *from, const char *to, const char *name) {
  from = path_join(arena, from, "");
  to = path_join(arena, to, name);
  size_t shared = 0;
  for (size_t i = 0; from[i] && from[i] == to[i]; i++)
    if (from[i] == '/') shared = i + 1;
  Buffer path = {.arena = arena};
  for (const char *at = from + shared; *at; at++)
    if (*at == '/') buffer_add(&path, "../");
  buffer_add(&path, to + shared);
  return buffer_text(&path);
}

/* How a spec at `output` names the file. NULL after a fault. */
static const char *include_path(Arena *arena, const char *path, const char *output) {
  const char *folder = output ? path_folder(arena, output) : ".";
  const char *from = folder_make(arena, folder) ? path_resolve(arena, folder) : NULL;
  const char *to = from ? path_resolve(arena, path_folder(arena, path)) : NULL;
  if (!to) {
    print_write_error(output ? output : folder);
    return NULL;
  }
  const char *include = relative_path(arena, from, to, path_name(path));
  if (strpbrk(include, "\"\\\n\r"))
    print_error("an #include cannot name %s, which holds a quote, a backslash or a newline", include);
  else if (output && strcmp(include, arena_format(arena, "%s.h", spec_stem(arena, output))) == 0)
    print_error("the header of %s would be called %s too; give the spec another name", output, include);
  else
    return include;
  return NULL;
}

static bool write_new_file(Arena *arena, const char *path, const char *text) {
  if (!file_reserve(path)) {
    if (errno == EEXIST)
      print_error("%s exists, and import replaces no file", path);
    else
      print_write_error(path);
    return false;
  }
  if (write_or_report(arena, &(File){path, text, strlen(text)}, 1)) return true;
  remove(path);
  return false;
}

int command_import(Arena *arena, const Options *options) {
  const char *path = options->specs.items[0], *output = options->output;
  CudaFile file;
  if (!cuda_file_read(arena, path, &options->spec, &file)) return STATUS_FAULT;
  const Outlines outlines = outline_file(arena, file.code);
  const StringList names = {options->specs.items + 1, options->specs.count - 1, 0};
  const KernelList kernels = choose(arena, &file, &outlines, names);
  const char *include = kernels.count ? include_path(arena, path, output) : NULL;
  if (!include) return STATUS_FAULT;
  if (!names.count) warn_of_skipped(arena, &file, kernels);
  if (output && strcmp(include, arena_format(arena, "%s.cu", spec_stem(arena, output))) == 0)
    print_warning("%s can be tested, but needs another name before `generate`, whose output would be called %s too",
                  output, include);

  Draft draft = {arena, &file, &outlines, .options = &options->spec};
  const Map launches = launches_in(arena, file.code);
  FOR_EACH (kernel, kernels) draft_add_kernel(&draft, *kernel, clues_for(&outlines, &launches, *kernel));
  const char *text = draft_text(&draft, include);
  const bool is_written = output ? write_new_file(arena, output, text) : fputs(text, stdout) != EOF;
  return is_written ? STATUS_OK : STATUS_FAULT;
}
