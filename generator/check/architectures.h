/* One output serves every GPU, so a kernel whose text depends on __CUDA_ARCH__ has an instance for each class of
 * architectures. Here are the comparisons that tell the classes apart. */
#ifndef CHECK_ARCHITECTURES_H
#define CHECK_ARCHITECTURES_H

#include "check/checker.h"

/* Whether two checks of one combination of options and variant gave the same kernel, with the same helpers. */
bool is_same_device_code(Arena *arena, const Instance *a, const Instance *b);

/* Refuses any difference in what the host and the device share. */
void check_same_launch(ModuleScope *module, const Instance *first, const Instance *later, int architecture);

/* Likewise, for the preprocessed text of `types`. */
void check_same_types(ModuleScope *module, TokenList first, TokenList later, int architecture);

#endif
