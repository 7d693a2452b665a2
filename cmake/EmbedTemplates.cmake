# A script: cmake -DFOLDER=templates -DOUTPUT=template_files.c -P EmbedTemplates.cmake
# Writes each file of FOLDER into a C table. Every byte is escaped, so that no text in a template can end its string.

file(GLOB names LIST_DIRECTORIES false RELATIVE "${FOLDER}" "${FOLDER}/*")
set(entries "")
foreach(name IN LISTS names)
  file(READ "${FOLDER}/${name}" bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${bytes}")
  string(APPEND entries "    {\"${name}\", \"${escaped}\"},\n")
endforeach()

file(WRITE "${OUTPUT}" "#include <stddef.h>

const struct TemplateFile {
  const char *name;
  const char *text;
} template_files[] = {
${entries}    {NULL, NULL},
};
")
