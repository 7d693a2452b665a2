/* Looks for the runtime beside the tool, and for nvcc where CMake would. */
#include "cli/toolchain.h"

#include "base/files.h"
#include "cli/terminal.h"

#include <stdlib.h>
#include <string.h>

const char *toolchain_prefix(Arena *arena) {
  const char *tool = path_of_executable(arena);
  return tool ? path_folder(arena, path_folder(arena, tool)) : "..";
}

static const char *nvcc_in_path(Arena *arena) {
  for (const char *rest = getenv("PATH"); rest && *rest; rest += *rest == ':') {
    const size_t length = strcspn(rest, ":");
    const char *nvcc = path_join(arena, arena_string(arena, rest, length), "nvcc");
    if (length && file_exists(nvcc)) return nvcc;
    rest += length;
  }
  return NULL;
}

const char *toolchain_nvcc(Arena *arena) {
  const char *nvcc = getenv("CUDACXX");
  if ((nvcc && *nvcc) || (nvcc = nvcc_in_path(arena))) return nvcc;
  const char *const homes[] = {getenv("CUDA_HOME"), getenv("CUDA_PATH"), "/usr/local/cuda"};
  for (size_t i = 0; i < COUNT_OF(homes); i++)
    if (homes[i] && file_exists(nvcc = path_join(arena, homes[i], "bin/nvcc"))) return nvcc;
  print_error("this needs nvcc: put it in PATH, or name it in CUDACXX");
  return NULL;
}

void toolchain_add_includes(Arena *arena, StringList *words, const char *spec_path, StringList folders) {
  PUSH(arena, *words, arena_format(arena, "-I%s", path_join(arena, toolchain_prefix(arena), "include")));
  PUSH(arena, *words, arena_format(arena, "-I%s", path_folder(arena, spec_path)));
  FOR_EACH (folder, folders) PUSH(arena, *words, arena_format(arena, "-I%s", *folder));
}
