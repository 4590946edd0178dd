/* Output, which appears in the order of simulated time. */
#include "libc/stand_in.h"

#include "libc/life/children.h"
#include "process/console.h"
#include "process/threads/lives.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

int __printf_chk(int level, const char *format, ...);
int __fprintf_chk(FILE *stream, int level, const char *format, ...);
int __dprintf_chk(int file, int level, const char *format, ...);
int __vprintf_chk(int level, const char *format, va_list arguments);
int __vfprintf_chk(FILE *stream, int level, const char *format, va_list arguments);
int __vdprintf_chk(int file, int level, const char *format, va_list arguments);
int __vasprintf_chk(char **text, int level, const char *format, va_list arguments);

static struct {
    const struct process *writer;
    double clock;
} unfinished_line;

/* A rank that has done nothing but compute since it began a line keeps its turn to finish it. */
static void take_turn_to_print(int last_character)
{
    const struct process *self = process_running();

    /* A thread that has locked the stream is not to be interrupted by the others. */
    if (!self || !self->in_program || (self->has_threads && thread_holds_streams()))
        return;
    if (unfinished_line.writer != self || unfinished_line.clock != self->thread.clock)
        take_turn();
    unfinished_line.writer = last_character == '\n' ? NULL : self;
    unfinished_line.clock = self->thread.clock;
}

static int last_of(const void *text, size_t length)
{
    return length ? ((const char *)text)[length - 1] : '\0';
}

/* Other streams keep their bytes in a buffer of their own, and take a turn to flush it. */
static bool is_standard(const FILE *stream)
{
    return stream == stdout || stream == stderr;
}

static void before_character(const FILE *stream, int character)
{
    if (is_standard(stream))
        take_turn_to_print(character);
}

static void before_text(const FILE *stream, const char *text)
{
    if (is_standard(stream))
        take_turn_to_print(last_of(text, strlen(text)));
}

/* A child process may have put anything there. */
static bool is_console(int file)
{
    return (file == STDOUT_FILENO || file == STDERR_FILENO) && console_routes[file] &&
           !in_forked_child;
}

/* The end of a thread's slice cuts a write to a pipe short, as any signal does. */
static ssize_t write_whole(int file, const char *bytes, size_t length)
{
    ssize_t done = REAL(write)(file, bytes, length);

    while (UNLIKELY(pthreads_exist) && done > 0 && (size_t)done < length) {
        ssize_t more = REAL(write)(file, bytes + done, length - (size_t)done);

        if (more <= 0)
            break;
        done += more;
    }
    /* Another thread may have been waiting for this. */
    if (UNLIKELY(pthreads_exist))
        burst_resume(burst_interrupt());
    return done;
}

static ssize_t write_bytes(int file, const void *bytes, size_t length)
{
    if (!is_console(file)) {
        take_turn();
        children_before_writing(file);
        return write_whole(file, bytes, length);
    }
    take_turn_to_print(last_of(bytes, length));
    return console_write(file, bytes, length) && console_flush() ? (ssize_t)length : -1;
}

static int print(FILE *stream, int level, const char *format, va_list arguments)
{
    before_text(stream, format);
    return REAL(__vfprintf_chk)(stream, level, format, arguments);
}

static int print_to_file(int file, int level, const char *format, va_list arguments)
{
    char *text = NULL;
    int length = __vasprintf_chk(&text, level, format, arguments);

    if (length < 0)
        return length;
    length = (int)write_bytes(file, text, (size_t)length);
    free(text);
    return length;
}

PRINTER(printf, (const char *format, ...), print, stdout, 0)
PRINTER(fprintf, (FILE * stream, const char *format, ...), print, stream, 0)
PRINTER(dprintf, (int file, const char *format, ...), print_to_file, file, 0)
PRINTER(__printf_chk, (int level, const char *format, ...), print, stdout, level)
PRINTER(__fprintf_chk, (FILE * stream, int level, const char *format, ...), print, stream, level)
PRINTER(__dprintf_chk, (int file, int level, const char *format, ...), print_to_file, file, level)

EXPORTED int vprintf(const char *format, va_list arguments)
{
    return print(stdout, 0, format, arguments);
}

EXPORTED int vfprintf(FILE *stream, const char *format, va_list arguments)
{
    return print(stream, 0, format, arguments);
}

EXPORTED int vdprintf(int file, const char *format, va_list arguments)
{
    return print_to_file(file, 0, format, arguments);
}

EXPORTED int __vprintf_chk(int level, const char *format, va_list arguments)
{
    return print(stdout, level, format, arguments);
}

EXPORTED int __vfprintf_chk(FILE *stream, int level, const char *format, va_list arguments)
{
    return print(stream, level, format, arguments);
}

EXPORTED int __vdprintf_chk(int file, int level, const char *format, va_list arguments)
{
    return print_to_file(file, level, format, arguments);
}

EXPORTED int puts(const char *text)
{
    take_turn_to_print('\n');
    return REAL(puts)(text);
}

EXPORTED void perror(const char *text)
{
    take_turn_to_print('\n');
    REAL(perror)(text);
}

EXPORTED int fputs(const char *text, FILE *stream)
{
    before_text(stream, text);
    return REAL(fputs)(text, stream);
}

static int put(int character, FILE *stream)
{
    before_character(stream, character);
    return REAL(fputc)(character, stream);
}

EXPORTED int putchar(int character)
{
    return put(character, stdout);
}

EXPORTED int putc(int character, FILE *stream)
{
    return put(character, stream);
}

EXPORTED int fputc(int character, FILE *stream)
{
    return put(character, stream);
}

EXPORTED size_t fwrite(const void *items, size_t size, size_t count, FILE *stream)
{
    before_character(stream, last_of(items, size * count));
    return REAL(fwrite)(items, size, count, stream);
}

EXPORTED int fputs_unlocked(const char *text, FILE *stream)
{
    before_text(stream, text);
    return REAL(fputs_unlocked)(text, stream);
}

static int put_unlocked(int character, FILE *stream)
{
    before_character(stream, character);
    return REAL(fputc_unlocked)(character, stream);
}

EXPORTED int putchar_unlocked(int character)
{
    return put_unlocked(character, stdout);
}

EXPORTED int putc_unlocked(int character, FILE *stream)
{
    return put_unlocked(character, stream);
}

EXPORTED int fputc_unlocked(int character, FILE *stream)
{
    return put_unlocked(character, stream);
}

/* The brackets keep a macro of that name out. */
EXPORTED size_t(fwrite_unlocked)(const void *items, size_t size, size_t count, FILE *stream)
{
    before_character(stream, last_of(items, size * count));
    return REAL(fwrite_unlocked)(items, size, count, stream);
}

EXPORTED ssize_t write(int file, const void *bytes, size_t length)
{
    return write_bytes(file, bytes, length);
}

EXPORTED ssize_t writev(int file, const struct iovec *parts, int count)
{
    ssize_t total = 0;

    if (!is_console(file)) {
        take_turn();
        children_before_writing(file);
        return REAL(writev)(file, parts, count);
    }
    for (int i = 0; i < count; i++) {
        if (write_bytes(file, parts[i].iov_base, parts[i].iov_len) < 0)
            return -1;
        total += (ssize_t)parts[i].iov_len;
    }
    return total;
}
