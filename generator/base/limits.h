/* Every stated limit of the tool, with its reason. Each lies well above real use; input past one gets a quick refusal
 * that names it. docs/limits.md lists them for users. */
#ifndef BASE_LIMITS_H
#define BASE_LIMITS_H

/* A spec, a file that it requires, or a tuning file. Ten thousand kernels fit. */
#define LIMIT_SOURCE_BYTES (16 << 20)

/* What Lua may hold while it runs one spec. With the copies that the tool makes, it stays under 1 GB. */
#define LIMIT_LUA_BYTES (256 << 20)

/* The processor time that Lua may take for one spec. Real ones take milliseconds. */
#define LIMIT_LUA_SECONDS 4

/* Tables inside tables in a declaration: a view has 8 dimensions, and its element may be a nest of structs. */
#define LIMIT_TABLE_NESTING 32

/* The combinations of one kernel's options and variants. Each is a kernel that nvcc must compile. */
#define LIMIT_COMBINATIONS 1024

#endif
