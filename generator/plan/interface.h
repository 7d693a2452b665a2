/* The public names and signatures of a module, as STEM.h declares them. Whoever writes a call to a launcher takes them
 * from here, since a generated name gains underscores where the author has used it for something else. */
#ifndef PLAN_INTERFACE_H
#define PLAN_INTERFACE_H

#include "check/module.h"
#include "syntax/names.h"

/* A parameter of a launcher or of SET_select. */
typedef struct {
  const char *spec_name; /* of the arg or extent; NULL for the size that a set without `by` is selected on */
  const char *name;      /* in C: the same, unless that would hide something */
  const char *type;      /* "const ww_view *", "int", "particle" */
} Parameter;
typedef LIST(Parameter) ParameterList;

/* A field of KERNEL_options. */
typedef struct {
  const OptionSpec *spec; /* the field has its name */
  const char *type;       /* "bool", "int", or the enum "KERNEL_ELEC" */
  StringList values;      /* for each of spec->values, as C: "true", "32", "KERNEL_ELEC_rf" */
} OptionInterface;

/* A variant set that several kernels share: `type select(parameters)`. */
typedef struct {
  const VariantSetSpec *spec;
  const char *select;     /* "SET_select" */
  const char *type;       /* the enum "SET_variant" */
  StringList enumerators; /* for each of spec->variants: "SET_small" */
  const char *unknown;    /* the enumerator -1, which launchers refuse: WW_VARIANT names none of the set's */
  ParameterList parameters;
  const Instance **samples; /* for each variant, the first instance of it in any kernel; NULL if there is none */
} SetInterface;

/* `ww_status launcher(ww_stream, [options_type,] args...)` */
typedef struct {
  const Kernel *kernel;
  const char *launcher;     /* "KERNEL_launch" */
  const char *options_type; /* "KERNEL_options"; NULL for a kernel with no options and no shared set */
  LIST(OptionInterface) options;
  const SetInterface *set;   /* NULL unless it shares its variants */
  const char *variant_field; /* of the options, with `set`: "variant" */
  ParameterList args;        /* one for each arg */
} KernelInterface;

typedef struct {
  const Module *module;
  const char *prepare;           /* "MODULE_prepare" */
  LIST(KernelInterface) kernels; /* one for each of module->kernels */
  LIST(SetInterface *) sets;
  Names names; /* all that the header declares */
} ModuleInterface;

/* For a module without faults. */
const ModuleInterface *interface_of(Arena *arena, const Module *module);

/* The ww_type of an element: "WW_F32", "WW_VECTOR(WW_F32, 3)", "WW_STRUCT(particle)". */
const char *interface_type_code(Arena *arena, const ModuleInterface *interface, const Type *type);

/* A scalar's or element's type, as a C or C++ file that includes STEM.h spells it. */
const char *interface_type_name(const ModuleInterface *interface, const Type *type);

/* Whether STEM.h, or a header that it includes, declares the type under this very name. */
bool interface_knows_type(const ModuleInterface *interface, const Type *type);

/* The C name of an arg or extent in a function whose names are `scope`: its own, unless that would hide something. */
const char *interface_claim_variable(Names *scope, const char *name);

/* "const ww_view *idx", "int n" */
const char *parameter_declaration(Arena *arena, const char *type, const char *name);

#endif
