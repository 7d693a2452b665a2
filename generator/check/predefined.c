/* The macros that nvcc and the headers round a kernel would have defined, as far as pasted code uses them. */
#include "check/builtins.h"
#include "check/checker.h"

#include <ctype.h>
#include <string.h>

/* One file serves every GPU and toolkit, so pasted code takes the branches for the oldest. */
static const char DEFINITIONS[] = "#define __CUDACC__ 1\n"
                                  "#define __NVCC__ 1\n"
                                  "#define __CUDACC_VER_MAJOR__ 12\n"
                                  "#define __CUDACC_VER_MINOR__ 0\n"
                                  "#define CUDART_VERSION 12000\n"
                                  "#define __cplusplus 201703L\n"
                                  "#define CUDART_INF_F INFINITY\n"
                                  "#define CUDART_INF HUGE_VAL\n"
                                  "#define CUDART_NAN_F NAN\n"
                                  "#define CUDART_NAN ((double)NAN)\n"
                                  "#define CUDART_PI_F 3.141592654f\n"
                                  "#define CUDART_PI M_PI\n"
                                  "#define INT8_C(n) n\n"
                                  "#define INT16_C(n) n\n"
                                  "#define INT32_C(n) n\n"
                                  "#define INT64_C(n) n##l\n"
                                  "#define UINT8_C(n) n\n"
                                  "#define UINT16_C(n) n\n"
                                  "#define UINT32_C(n) n##u\n"
                                  "#define UINT64_C(n) n##ul\n"
                                  "#define offsetof(type, field) __offset_of(((type *)0)->field)\n"
                                  "#define _Bool bool\n"
                                  "#define _Alignas alignas\n"
                                  "#define _Alignof alignof\n"
                                  "#define _Static_assert static_assert\n"
                                  "#define __asm asm\n";

/* INT_MAX stays a name in the output, but `#if INT_MAX > 0` and `#ifndef M_PI` must see it. */
static void define_for_conditions(Arena *arena, Macros *macros, const Builtin *constant) {
  const char *value = strstr(constant->signature, " = ");
  const bool is_unsigned = strchr("us", constant->signature[0]); /* unsigned, uint64_t or size_t */
  const char *spelling = value ? arena_format(arena, "(%s%s)", value + 3, is_unsigned ? "u" : "") : "0.0";
  const Text text = text_made_up(arena, spelling, (Location){0});
  macros_define_for_conditions(macros, constant->name, &text);
}

Macros *predefined_macros(Arena *arena, Diagnostics *diagnostics) {
  Macros *macros = macros_new(arena, NULL);
  const Text definitions = text_made_up(arena, DEFINITIONS, (Location){0});
  preprocess(arena, diagnostics, macros, &definitions);
  const Text oldest = text_made_up(arena, "750", (Location){0});
  macros_define_for_conditions(macros, "__CUDA_ARCH__", &oldest);
  size_t count;
  const Builtin *builtins = builtin_table(&count);
  for (size_t i = 0; i < count; i++)
    if (builtins[i].kind == BUILTIN_CONSTANT && isupper((unsigned char)builtins[i].name[0]))
      define_for_conditions(arena, macros, &builtins[i]);
  return macros;
}
