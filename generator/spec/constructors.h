/* Reports the entries of Lua's table constructors that would vanish without a word: a key that is written twice, and a
 * value that is a misspelt field of another table, and so nil. */
#ifndef SPEC_CONSTRUCTORS_H
#define SPEC_CONSTRUCTORS_H

#include "base/diagnostics.h"
#include "spec/lexemes.h"

/* `sources` are valid Lua: a script and all that it requires. `defines` are those of -D. */
void constructors_check(Diagnostics *diagnostics, SourceList sources, StringList defines);

#endif
