/* The names and lines of a function for the host. */
#include "emit/emitter.h"

#include <string.h>

const char *claim_top_level(Emitter *emitter, const char *stem, const char *suffix) {
  const char *name = names_claim(&emitter->plan->written, "%s_%s", stem, suffix);
  names_take(&emitter->plan->names, name);
  return name;
}

void host_line(HostFunction *function, const char *format, ...) {
  va_list args;
  va_start(args, format);
  const char *line = arena_vformat(function->arena, format, args);
  va_end(args);
  PUSH(function->arena, function->lines, line);
}

const char *host_argument(HostFunction *function, const char *spec_name) {
  FOR_EACH (parameter, function->parameters) {
    if (!parameter->spec_name || strcmp(parameter->spec_name, spec_name) != 0) continue;
    map_put(function->arena, &function->used, parameter->name, parameter);
    return parameter->name;
  }
  return NULL;
}

static const char *declare_extent(HostFunction *function, const Symbol *extent) {
  const char *name = interface_claim_variable(&function->names, extent->name),
             *view = host_argument(function, extent->arg->name);
  if (function->scope.trust != VARIABLES_CHECKED)
    host_line(function, "const int64_t %s = ww_extent_or_zero(%s, %d);", name, view, extent->dimension);
  else if (extent->type->size == sizeof(int64_t))
    host_line(function, "const int64_t %s = %s->extent[%d];", name, view, extent->dimension);
  else
    host_line(function, "const int %s = (int)%s->extent[%d];", name, view, extent->dimension);
  map_put(function->arena, &function->variables, extent->name, name);
  return name;
}

static const char *variable_for(void *context, const Symbol *symbol) {
  HostFunction *function = context;
  const char *name = host_argument(function, symbol->name);
  if (!name) name = map_get(&function->variables, symbol->name);
  return name ? name : declare_extent(function, symbol);
}

static const char *fault_variable(void *context) {
  HostFunction *function = context;
  if (function->ignores_faults || function->fault) return function->fault;
  function->fault = names_claim(&function->names, "fault");
  host_line(function, "const char *%s = NULL;", function->fault);
  return function->fault;
}

void host_begin(HostFunction *function, Emitter *emitter, const KernelInterface *kernel, ParameterList parameters,
                VariableTrust trust) {
  Arena *arena = emitter->arena;
  *function = (HostFunction){emitter,
                             arena,
                             kernel,
                             parameters,
                             .names = {arena, .outer = &emitter->plan->interface->names},
                             .ignores_faults = trust != VARIABLES_CHECKED,
                             .scope = {arena, trust, variable_for, fault_variable, function}};
  FOR_EACH (parameter, parameters) names_take(&function->names, parameter->name);
  function->stream = names_claim(&function->names, "stream");
}

void host_finish(const HostFunction *function, Datum *data, const char *head, StringList leading) {
  Arena *arena = function->arena;
  FOR_EACH (parameter, function->parameters) {
    const bool is_used = !parameter->spec_name || map_get(&function->used, parameter->name);
    PUSH(arena, leading,
         parameter_declaration(
             arena, parameter->type,
             is_used ? parameter->name
                     : arena_format(arena, "%s/* %s */", strchr(parameter->type, '*') ? " " : "", parameter->name)));
  }
  datum_set_text(data, "head", head);
  datum_set_texts(data, "parameters", leading);
  datum_set_texts(data, "lines", function->lines);
}
