/* The folder for the files that a command needs only while it runs. There is one at a time, so that an interrupted
 * command can remove it, and end the program that works in it. */
#ifndef CLI_WORKSPACE_H
#define CLI_WORKSPACE_H

#include "base/arena.h"

/* In the folder `keep`, which stays; or with NULL in a temporary one. If that cannot be made, says so and fails. */
bool workspace_open(Arena *arena, const char *keep);

/* The path of a file there, with what an earlier use left of it removed. In a folder that stays, the caller
 * makes sure that the tool wrote that. */
const char *workspace_file(Arena *arena, const char *name);

void workspace_close(Arena *arena);

#endif
