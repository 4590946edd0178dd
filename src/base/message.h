/* What Orrery itself says. It all goes to standard error, which it reaches without stdio. */
#ifndef ORRERY_BASE_MESSAGE_H
#define ORRERY_BASE_MESSAGE_H

#include "base/compiler.h"

/* One line, as it is. */
PRINTF_LIKE(1, 2) void say(const char *format, ...);

/* "orrery: warning: ..." */
PRINTF_LIKE(1, 2) void warn(const char *format, ...);

/* "orrery: error: ..." for a caller that has more to say before it stops. */
PRINTF_LIKE(1, 2) void complain(const char *format, ...);

/* complain(), then stop(1). */
COLD PRINTF_LIKE(1, 2) _Noreturn void die(const char *format, ...);

/* The same, as "orrery: error: FILE:LINE: ...". */
COLD PRINTF_LIKE(3, 4) _Noreturn void die_at(const char *file, long line, const char *format, ...);

/* Removes the drafts, flushes the program's output and ends the job, running no exit handler. */
_Noreturn void stop(int status);

/* The first complaint and the lines after it, as far as they fit. Empty if there was none. */
const char *message_of_failure(void);

/* If set, stop() calls it first, once. It may be on any stack, and in a signal's handler. */
extern void (*message_before_stop)(int status);

/* Shows a line that the next one, of any kind, replaces. For terminals. */
PRINTF_LIKE(1, 2) void say_in_passing(const char *format, ...);

/* Erases that line, if there is one, before the program writes over it. */
void erase_passing_line(void);

/* Standard error, or a copy of it once a rank has redirected its own. */
extern int message_descriptor;

/* If set, sends out what the program has printed, before a line of ours or the job's end. */
extern void (*message_make_way)(void);

#endif
