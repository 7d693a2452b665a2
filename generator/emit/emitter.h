/* What the files of emit/ share while they gather the data for the templates. */
#ifndef EMIT_EMITTER_H
#define EMIT_EMITTER_H

#include "base/lines.h"
#include "emit/arithmetic.h"
#include "emit/template.h"
#include "lower/lower.h"

/* WW_ABI of the runtime for which the templates are written. */
enum { RUNTIME_ABI = 2 };

typedef struct {
  Arena *arena;
  ModulePlan *plan;
  Map set_names;      /* from a VariantSetSpec to the name of its ww_variant_set */
  Map launcher_names; /* from an Instance to the function that launches it */
} Emitter;

/* A function for the host, written line by line. An extent is declared when a line first names it. */
typedef struct {
  Emitter *emitter;
  Arena *arena;
  const KernelInterface *kernel; /* NULL in SET_select */
  ParameterList parameters;      /* those that come from the spec */
  Names names;
  const char *stream;
  Map variables; /* from an extent's name in the spec to its variable */
  Map used;      /* the parameters that a line names */
  const char *fault;
  bool ignores_faults;
  HostScope scope;
  StringList lines;
} HostFunction;

/* host.c */
void host_begin(HostFunction *function, Emitter *emitter, const KernelInterface *kernel, ParameterList parameters,
                VariableTrust trust);
void host_line(HostFunction *function, const char *format, ...) PRINTF_LIKE(2, 3);
/* The C name of an arg. */
const char *host_argument(HostFunction *function, const char *spec_name);
/* `leading` stand before the parameters from the spec. */
void host_finish(const HostFunction *function, Datum *data, const char *head, StringList leading);
/* A new name at the top level of STEM.cu. */
const char *claim_top_level(Emitter *emitter, const char *stem, const char *suffix);

/* launcher.c: the function that checks the args of one instance and launches it. */
void describe_launcher(Emitter *emitter, const KernelInterface *kernel, const InstancePlan *plan,
                       const char *descriptor, Datum *data);
/* Whether KERNEL_launch has to choose, or is that function itself. */
bool needs_dispatch(const KernelInterface *kernel);

/* dispatch.c */
void describe_set(Emitter *emitter, const VariantSetSpec *set, Datum *data);
void describe_dispatchers(Emitter *emitter, const KernelInterface *kernel, Datum *list);

/* header.c */
const char *header_text(Arena *arena, const ModuleInterface *interface);

/* explain.c: "spread, variant tiled, ENERGY = true" */
const char *instance_title(Arena *arena, const Instance *instance);

#endif
