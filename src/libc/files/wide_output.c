/* Wide characters on the standard streams, which the C library cannot give to streams of ours. */
#include "libc/stand_in.h"

#include "process/console.h"

#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <wchar.h>

int __wprintf_chk(int level, const wchar_t *format, ...);
int __fwprintf_chk(FILE *stream, int level, const wchar_t *format, ...);
int __vwprintf_chk(int level, const wchar_t *format, va_list arguments);
int __vfwprintf_chk(FILE *stream, int level, const wchar_t *format, va_list arguments);

static bool is_ours(const FILE *stream)
{
    return stream == console_output || stream == console_errors;
}

static wint_t put(wchar_t character, FILE *stream)
{
    char bytes[MB_LEN_MAX] = "?";

    if (!is_ours(stream))
        return REAL(fputwc)(character, stream);

    size_t length = wcrtomb(bytes, character, &(mbstate_t){0});
    return fwrite(bytes, length == (size_t)-1 ? 1 : length, 1, stream) ? (wint_t)character : WEOF;
}

static int put_text(const wchar_t *text, FILE *stream)
{
    for (; *text; text++)
        if (put(*text, stream) == WEOF)
            return -1;
    return 1;
}

static int print(FILE *stream, int level, const wchar_t *format, va_list arguments)
{
    wchar_t *text = NULL;
    size_t size = 0;
    FILE *target = is_ours(stream) ? open_wmemstream(&text, &size) : stream;
    int length = target ? REAL(__vfwprintf_chk)(target, level, format, arguments) : -1;

    if (target && target != stream && (REAL(fclose)(target) != 0 || put_text(text, stream) < 0))
        length = -1;
    free(text);
    return length;
}

PRINTER(wprintf, (const wchar_t *format, ...), print, stdout, 0)
PRINTER(fwprintf, (FILE * stream, const wchar_t *format, ...), print, stream, 0)
PRINTER(__wprintf_chk, (int level, const wchar_t *format, ...), print, stdout, level)
PRINTER(__fwprintf_chk, (FILE * stream, int level, const wchar_t *format, ...), print, stream,
        level)

#define FORWARD(type, name, parameters, call)                                                      \
    EXPORTED type name parameters                                                                  \
    {                                                                                              \
        return call;                                                                               \
    }

FORWARD(int, vwprintf, (const wchar_t *format, va_list list), print(stdout, 0, format, list))
FORWARD(int, vfwprintf, (FILE * stream, const wchar_t *format, va_list list),
        print(stream, 0, format, list))
FORWARD(int, __vwprintf_chk, (int level, const wchar_t *format, va_list list),
        print(stdout, level, format, list))
FORWARD(int, __vfwprintf_chk, (FILE * stream, int level, const wchar_t *format, va_list list),
        print(stream, level, format, list))
FORWARD(int, fputws, (const wchar_t *text, FILE *stream), put_text(text, stream))
FORWARD(int, fputws_unlocked, (const wchar_t *text, FILE *stream), put_text(text, stream))
FORWARD(wint_t, fputwc, (wchar_t character, FILE *stream), put(character, stream))
FORWARD(wint_t, fputwc_unlocked, (wchar_t character, FILE *stream), put(character, stream))
FORWARD(wint_t, putwc, (wchar_t character, FILE *stream), put(character, stream))
FORWARD(wint_t, putwc_unlocked, (wchar_t character, FILE *stream), put(character, stream))
FORWARD(wint_t, putwchar, (wchar_t character), put(character, stdout))
FORWARD(wint_t, putwchar_unlocked, (wchar_t character), put(character, stdout))
