/* The lists hold the short names, which an author might choose too: a helper may well be called `gamma` or `index`.
 * They are fixed, so that the output does not depend on the machine that made it. */
#include "check/libc_names.h"

#include <string.h>

static const char NAMES[] =
    " FILE abort all alloca any asctime asprintf atexit atof atoi atol atoll ballot basename bcmp bcopy blksize_t"
    " bsearch bzero caddr_t calloc canonicalize clearenv clearerr clockid_t ctermid ctime cuserid daylight dev_t"
    " difftime div div_t double_t dprintf drem dremf dreml dysize exit fadd faddl fclose fd_set fdiv fdivide fdivl"
    " fdopen feof ferror fflush ffma ffmal ffs ffsl ffsll fileno finite finitef finitel float_t fmemopen fmaxmag "
    "fminmag fmul fmull"
    " fopen fpos_t fprintf fread free freopen fscanf fsid_t fsqrt fsqrtl fsub fsubl fwrite gamma gammaf gammal getc"
    " getchar getdate getdelim getenv getline getw gid_t gmtime id_t index initstate ino_t isalnum isalpha isascii"
    " isblank iscntrl isctype isdigit iseqsig isgraph isless islower isnormal isprint ispunct isspace isupper isxdigit"
    " iszero jn jnf jnl key_t ldiv ldiv_t lldiv lldiv_t llogb llogbf llogbl locale_t loff_t main malloc memccpy memchr"
    " memcmp memfrob memmem memmove mempcpy memrchr mode_t nextdown nextup nextupf nextupl nlink_t norm normf obstack"
    " off_t pclose perror pid_t popen pselect ptrdiff_t ptsname putc putchar putenv puts putw qsort quad_t rand random"
    " realloc realpath register_t remove rename renameat rewind rindex rnorm rnormf roundeven rpmatch scalb scalbf"
    " scalbl scalbln scalblnf scalblnl scanf select setbuf setenv setstate setvbuf sigevent signgam significand"
    " sigset_t snprintf sprintf srand srandom sscanf ssize_t std stpcpy stpncpy strcat strchr strcpy strdup strlen"
    " strstr strtok suseconds_t system tempnam time time_t timegm timer_t timespec timeval timex timezone tm tmpfile"
    " tmpnam toascii tolower toupper tzname tzset u_char u_int u_long u_short uid_t ungetc unsetenv useconds_t va_list"
    " valloc yn ynf ynl ";

static const char MACROS[] =
    " ADJ_OFFSET BOOL_MAX BOOL_WIDTH CHAR_WIDTH CUDART_VERSION FD_SETSIZE FOPEN_MAX HOST_NAME_MAX INT_WIDTH IOV_MAX"
    " LDBL_EPSILON LDBL_MAX LDBL_MIN LONG_WIDTH M_Ef M_LN2f M_PIf M_PIl M_SQRT2f NFDBITS SSIZE_MAX UINT_WIDTH WCHAR_MAX"
    " BIG_ENDIAN BUFSIZ BYTE_ORDER CLOCKS_PER_SEC DECIMAL_DIG EOF EXIT_FAILURE EXIT_SUCCESS FILENAME_MAX FP_INFINITE"
    " FP_NAN FP_NORMAL FP_SUBNORMAL FP_ZERO LINE_MAX LITTLE_ENDIAN LONG_BIT MAXFLOAT MAX_CANON MAX_INPUT MOD_OFFSET"
    " NAME_MAX NZERO PATH_MAX PIPE_BUF SEEK_CUR SEEK_END SEEK_SET SIZE_WIDTH SNAN TIME_UTC TMP_MAX WORD_BIT errno"
    " linux math_errhandling stderr stdin stdout unix ";

static bool is_listed(const char *list, const char *name) {
  const size_t length = strlen(name);
  for (const char *found = length ? strstr(list, name) : NULL; found; found = strstr(found + 1, name))
    if (found != list && found[-1] == ' ' && found[length] == ' ') return true;
  return false;
}

bool is_library_name(const char *name) { return is_listed(NAMES, name); }

bool is_library_macro(const char *name) { return is_listed(MACROS, name); }
