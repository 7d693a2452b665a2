/* Copies Lua values into C, for the sandbox. */
#ifndef SPEC_COPY_H
#define SPEC_COPY_H

#include "spec/positions.h"
#include "spec/value.h"

#include <lua.h>

typedef struct {
  Arena *arena;
  const Positions *positions;
  Map declared; /* from the address of a Lua table to the Declaration that took it */
  size_t bytes; /* of all copies so far */
} Copier;

/* Raises a Lua error past a limit. `anchor` is near where the value was written. */
Value copy_value(Copier *copier, lua_State *lua, int index, Location anchor);

#endif
