/* The short names that the C library and CUDA declare in every translation unit, beyond the builtins. A helper or a
 * constant may well be called `gamma` or `index`; it is then renamed. The list is fixed, so that the output does not
 * depend on the machine that made it. */
#include "lower/lowering.h"

#include <string.h>

static const char NAMES[] =
    " abort abs access alarm alloca asctime atof atoi atol bcmp bcopy bsearch bzero calloc canonicalize clearenv clock"
    " close ctime daylight difftime div drand48 drem dup ecvt erand48 exit fadd fclose fcvt fdiv feof ffs fflush fgetc"
    " finite fmul fopen fputc fread free fseek fsqrt fsub ftell fwrite gamma gcvt getc getchar getdate getenv getline"
    " gets getw gmtime index initstate isalnum isalpha isblank isdigit islower isspace isupper j0 j1 jn labs ldiv link"
    " llabs localtime lrand48 main malloc memchr memcmp memcpy memmove memset mktime nan nextdown nextup nice norm open"
    " pause perror pipe pow10 putc putchar puts putw qsort raise rand random read realloc remove rename rewind rindex"
    " roundeven scalb scanf seed48 select setbuf setenv setstate signal signgam significand sleep sprintf srand srandom"
    " std stderr stdin stdout strcat strchr strcmp strcpy strlen strstr strtod strtol swab sync system time timer_t"
    " timespec timeval timezone tm tolower toupper u_char u_int u_long u_short uint ulong ushort valloc wait write y0"
    " y1 yn ";

bool is_library_name(const char *name) {
  const size_t length = strlen(name);
  for (const char *found = strstr(NAMES, name); found; found = strstr(found + 1, name))
    if (found[-1] == ' ' && found[length] == ' ') return true;
  return false;
}
