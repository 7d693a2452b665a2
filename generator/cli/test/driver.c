/* Every name here starts with ww_, since the driver shares a file with the author's helpers. */
#include "cli/test/driver.h"

#include "syntax/printer.h"

#include <stdlib.h>
#include <string.h>

#define FUNCTION_START "\nstatic ww_status ww_test_call%zu(const void *const *ww_arguments) {\n"

static const char prologue[] = "\n#line 1 \"test driver\"\n"
                               "#include <warpwright/test.h>\n\n"
                               "template <typename ww_T> static ww_T ww_test_value(const void *ww_bytes) {\n"
                               "  ww_T ww_value{};\n"
                               "  if (ww_bytes) __builtin_memcpy((void *)&ww_value, ww_bytes, sizeof ww_value);\n"
                               "  return ww_value;\n"
                               "}\n";

/* Launchers come first in the table, then selectors. */
static size_t selector_function(const ModuleContract *contract, const SetContract *set) {
  size_t place = 0;
  while (contract->sets.items[place] != set) place++;
  return contract->kernels.count + place;
}

size_t driver_function(const ModuleContract *contract, const TestCall *call) {
  return call->set ? selector_function(contract, call->set) : (size_t)(call->kernel - contract->kernels.items);
}

static void add_arguments(Buffer *out, ParameterList parameters, size_t first, const char *separator) {
  FOR_EACH (parameter, parameters) {
    const bool is_view = parameter->type->kind == TYPE_POINTER;
    buffer_format(out, "%s\n      %s<%s>(ww_arguments[%zu])", separator, is_view ? "static_cast" : "ww_test_value",
                  type_spelling(out->arena, parameter->type), first++);
    separator = ",";
  }
}

static void add_selector(Buffer *out, const SetContract *set, size_t place) {
  buffer_format(out, "\nstatic %s ww_test_choice%zu;\n" FUNCTION_START, set->type->name, place, place);
  buffer_format(out, "  ww_test_choice%zu = %s(", place, set->select);
  add_arguments(out, set->parameters, 0, "");
  buffer_add(out, ");\n  return WW_OK;\n}\n");
}

/* One that the option does not have. */
static long long foreign_value(const OptionContract *option) {
  long long value = (long long)option->values.count;
  FOR_EACH (each, option->values)
    if (strtoll(*each, NULL, 10) >= value) value = strtoll(*each, NULL, 10) + 1;
  return value;
}

static void add_options(Buffer *out, const ModuleContract *contract, const KernelContract *kernel) {
  buffer_format(out, "  %s ww_options{};\n", kernel->options_type->name);
  for (size_t i = 0; i < kernel->options.count; i++) {
    const OptionContract *option = &kernel->options.items[i];
    buffer_format(out, "  static const %s ww_values%zu[] = {", option->type->name, i);
    FOR_EACH (value, option->values) buffer_format(out, "%s, ", *value);
    buffer_format(out, "(%s)%lld", option->type->name, foreign_value(option));
    buffer_format(out, "};\n  ww_options.%s = ww_values%zu[ww_test_value<int64_t>(ww_arguments[%zu])];\n",
                  option->spec->name, i, i);
  }
  if (kernel->set)
    buffer_format(out, "  ww_options.%s = ww_test_choice%zu;\n", kernel->variant_field,
                  selector_function(contract, kernel->set));
}

static void add_launcher(Buffer *out, const ModuleContract *contract, size_t place) {
  const KernelContract *kernel = &contract->kernels.items[place];
  buffer_format(out, FUNCTION_START, place);
  if (kernel->options_type) add_options(out, contract, kernel);
  buffer_format(out, "  return %s(nullptr%s", kernel->launcher, kernel->options_type ? ", ww_options" : "");
  add_arguments(out, kernel->args, kernel->options.count, ",");
  buffer_add(out, ");\n}\n");
}

static void add_types(Buffer *out, const ModuleContract *contract, RunList runs) {
  Map first_of_type = {0};
  buffer_add(out, "  static const ww_type ww_types[] = {");
  FOR_EACH (run, runs) {
    FOR_EACH (view, (*run)->views) {
      const char *code = print_expression(out->arena, contract_type_code(out->arena, contract, (*view)->shape.type));
      const TestView *first = map_get(&first_of_type, code);
      (*view)->type_index = first ? first->type_index : first_of_type.count;
      if (first) continue;
      map_put(out->arena, &first_of_type, code, *view);
      buffer_format(out, "%s, ", code);
    }
  }
  buffer_add(out, "0};\n");
}

const char *driver_text(Arena *arena, const ModuleContract *contract, RunList runs) {
  Buffer out = {.arena = arena};
  buffer_add(&out, prologue);
  FOR_EACH (set, contract->sets) add_selector(&out, *set, selector_function(contract, *set));
  for (size_t i = 0; i < contract->kernels.count; i++) add_launcher(&out, contract, i);

  buffer_add(&out, "\nint main(int ww_count, char **ww_words) {\n  static const ww_test_function ww_functions[] = {");
  for (size_t i = 0; i < contract->kernels.count + contract->sets.count; i++)
    buffer_format(&out, "ww_test_call%zu, ", i);
  buffer_add(&out, "};\n");
  add_types(&out, contract, runs);
  buffer_add(&out, "  const ww_test_module ww_module = {ww_functions, ww_types};\n"
                   "  return ww_count == 3 ? ww_test_main(&ww_module, ww_words[1], ww_words[2]) : 2;\n}\n");
  return buffer_text(&out);
}
