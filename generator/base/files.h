/* Paths, and the files and folders that they name. A function that fails returns false or NULL, and leaves the reason
 * in errno. */
#ifndef BASE_FILES_H
#define BASE_FILES_H

#include "base/arena.h"

typedef struct {
  const char *path;
  const char *bytes; /* after file_read, a NUL follows them */
  size_t length;
} File;

/* `name` itself if it is absolute, or if `folder` is ".". */
const char *path_join(Arena *arena, const char *folder, const char *name);
/* "." for a bare name. */
const char *path_folder(Arena *arena, const char *path);
const char *path_name(const char *path);
/* Absolute, and free of links and dots. The file must exist. */
const char *path_resolve(Arena *arena, const char *path);
const char *path_of_executable(Arena *arena);

/* True for an ordinary file, or a link to one. */
bool file_exists(const char *path);

/* True for anything of that name, also a link that leads nowhere. */
bool path_exists(const char *path);

/* Makes an empty file, and fails with EEXIST if the name is taken. */
bool file_reserve(const char *path);

/* Fails with EFBIG on more than `limit` bytes, and `file` then has that many. */
bool file_read(Arena *arena, const char *path, size_t limit, File *file);

/* Whether the file on disk has just these bytes. */
bool file_is_current(Arena *arena, const File *file);

/* Writes those of `files` that are not current: all of them or none. They share one folder, which exists. A reader
 * never sees a part of a file, and processes that write to one folder take turns. The first file is replaced
 * last, so a build tool that watches only that one runs the command again if it was killed. A link stays, and the
 * file that it leads to is replaced. */
bool files_write(Arena *arena, const File *files, size_t count);

/* Makes its parents too, and succeeds if it exists. */
bool folder_make(Arena *arena, const char *path);
/* A new, private folder in $TMPDIR. */
const char *folder_make_temporary(Arena *arena);
/* The names in a folder, sorted; none if it cannot be read. */
StringList folder_list(Arena *arena, const char *path);
/* Removes it with all that it holds, and follows no link. */
void folder_remove(Arena *arena, const char *path);

#endif
