# A script: cmake "-DFILES=a;b" -DOUTPUT=embedded.c -P EmbedFiles.cmake
# Writes embedded_text() of base/embedded.h. Every byte is escaped, so that no text in a file can end its string.

set(branches "")
foreach(file IN LISTS FILES)
  get_filename_component(name "${file}" NAME)
  file(READ "${file}" bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${bytes}")
  string(APPEND branches "  if (strcmp(name, \"${name}\") == 0) return \"${escaped}\";\n")
endforeach()

file(WRITE "${OUTPUT}" "#include \"base/embedded.h\"

#include <string.h>

const char *embedded_text(const char *name) {
${branches}  return NULL;
}
")
