/* The table of globals gets a metatable. A global counts as declared once it has been assigned to, even nil. The names
 * of Lua's own libraries stay nil where they are missing, so that a spec can ask which Lua it runs on. */
#include "spec/globals.h"

#include "base/spelling.h"

#include <lauxlib.h>
#include <string.h>

enum { FRAMES_SEARCHED = 50 };

static const char *const withheld[] = {"io",   "os",         "debug",    "package", "ffi",           "jit",
                                       "load", "loadstring", "loadfile", "dofile",  "collectgarbage"};
static const char *const of_some_versions[] = {"utf8", "rawlen", "bit", "bit32", "setfenv", "getfenv", "warn", "_ENV"};

static bool is_listed(const char *name, const char *const *names, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (strcmp(names[i], name) == 0) return true;
  return false;
}

const char *globals_hint(const char *message) {
  const char *name = strstr(message, "global '");
  if (!name) return "";
  name += strlen("global '");
  for (size_t i = 0; i < COUNT_OF(withheld); i++) {
    const size_t length = strlen(withheld[i]);
    if (strncmp(name, withheld[i], length) == 0 && name[length] == '\'')
      return "; a spec runs in a sandbox that does not have it";
  }
  return "";
}

/* The locals and upvalues of the running functions. Their names live as long as the functions do. */
static void offer_variables(lua_State *lua, Speller *speller) {
  lua_Debug frame;
  for (int level = 1; level < FRAMES_SEARCHED && lua_getstack(lua, level, &frame); level++) {
    const char *name;
    for (int i = 1; (name = lua_getlocal(lua, &frame, i)); i++, lua_pop(lua, 1)) speller_offer(speller, name);
    lua_getinfo(lua, "f", &frame);
    for (int i = 1; (name = lua_getupvalue(lua, -1, i)); i++, lua_pop(lua, 1)) speller_offer(speller, name);
    lua_pop(lua, 1);
  }
}

/* __index(globals, name). Its upvalues are the set of declared names, and the arena. */
static int read_missing(lua_State *lua) {
  if (lua_type(lua, 2) != LUA_TSTRING || !lua_istable(lua, 1)) return 0;
  Speller speller = {.wrong = lua_tostring(lua, 2)};
  lua_getfield(lua, lua_upvalueindex(1), speller.wrong);
  if (lua_toboolean(lua, -1) || is_listed(speller.wrong, withheld, COUNT_OF(withheld)) ||
      is_listed(speller.wrong, of_some_versions, COUNT_OF(of_some_versions)))
    return 0;
  offer_variables(lua, &speller);
  for (lua_pushnil(lua); lua_next(lua, 1); lua_pop(lua, 1))
    if (lua_type(lua, -2) == LUA_TSTRING) speller_offer(&speller, lua_tostring(lua, -2));
  if (speller.best)
    return luaL_error(lua, "'%s' is not declared%s", speller.wrong,
                      speller_hint(lua_touserdata(lua, lua_upvalueindex(2)), &speller));
  return luaL_error(lua, "'%s' is not declared; to read a global that may be missing, write rawget(_G, \"%s\")",
                    speller.wrong, speller.wrong);
}

/* __newindex(globals, name, value). Its upvalue is the set of declared names. */
static int write_new(lua_State *lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 3);
  lua_pushvalue(lua, 2);
  lua_pushboolean(lua, true);
  lua_rawset(lua, lua_upvalueindex(1));
  lua_rawset(lua, 1);
  return 0;
}

void globals_guard(lua_State *lua, Arena *arena) {
  lua_newtable(lua);
  const int declared = lua_gettop(lua);
  lua_getglobal(lua, "_G");
  lua_newtable(lua);
  lua_pushvalue(lua, declared);
  lua_pushlightuserdata(lua, arena);
  lua_pushcclosure(lua, read_missing, 2);
  lua_setfield(lua, -2, "__index");
  lua_pushvalue(lua, declared);
  lua_pushcclosure(lua, write_new, 1);
  lua_setfield(lua, -2, "__newindex");
  lua_setmetatable(lua, -2);
  lua_pop(lua, 2);
}
