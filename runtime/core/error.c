/* Each thread's latest message. It lives in a fixed buffer, so that running out of memory can be reported too. */
#include "error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[WW_MESSAGE_BYTES];

const char *ww_error_message(void) { return message; }

ww_status ww_fail(ww_status status, const char *format, ...) {
  char text[WW_MESSAGE_BYTES];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  memcpy(message, text, strlen(text) + 1);
  return status;
}
