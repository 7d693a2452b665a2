/* The files that are built into the tool: the templates and the sandbox's prelude. cmake/EmbedFiles.cmake writes the
 * definition. */
#ifndef BASE_EMBEDDED_H
#define BASE_EMBEDDED_H

/* By the file's name without its folder; NULL if there is none. */
const char *embedded_text(const char *name);

#endif
