/* Makes it an error to read a global that was never set, which Lua would take as nil. */
#ifndef SPEC_GLOBALS_H
#define SPEC_GLOBALS_H

#include "base/arena.h"

#include <lua.h>

void globals_guard(lua_State *lua, Arena *arena);

/* For Lua's own message about a global that is nil: "; a spec runs in a sandbox ...", or "". */
const char *globals_hint(const char *message);

#endif
