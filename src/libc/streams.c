/* The standard streams, which ranks share: rank 0 alone reads, and none may spoil them. */
#include "libc/stand_in.h"

#include <unistd.h>

ssize_t __read_chk(int file, void *bytes, size_t length, size_t room);

static bool has_company(void)
{
    return on_simulation_thread && process_current && process_count() > 1;
}

static bool reads_nothing_from(int file)
{
    return file == STDIN_FILENO && process_loaded && process_loaded->index != 0;
}

EXPORTED ssize_t read(int file, void *bytes, size_t length)
{
    return reads_nothing_from(file) ? 0 : REAL(read)(file, bytes, length);
}

EXPORTED ssize_t __read_chk(int file, void *bytes, size_t length, size_t room)
{
    return reads_nothing_from(file) ? 0 : REAL(__read_chk)(file, bytes, length, room);
}

EXPORTED int close(int file)
{
    if (file >= STDIN_FILENO && file <= STDERR_FILENO && has_company())
        return 0;
    return REAL(close)(file);
}

/* Gives the rank a stream of its own in place of a standard one. */
static void replace(const FILE *stream, FILE *input, FILE *output)
{
    if (stream == stdin)
        stdin = input;
    else if (stream == stdout)
        stdout = output;
    else if (stream == stderr)
        stderr = output;
}

EXPORTED int fclose(FILE *stream)
{
    take_turn();
    if (!libc_stream_is_shared(stream) || !has_company())
        return REAL(fclose)(stream);
    replace(stream, libc_empty_input(), libc_discarded_output());
    return REAL(fflush)(stream);
}

EXPORTED int fflush(FILE *stream)
{
    if (stream && stream != stdout && stream != stderr)
        take_turn();
    return REAL(fflush)(stream);
}

static FILE *reopen(const char *path, const char *mode, FILE *stream)
{
    take_turn();
    if (!libc_stream_is_shared(stream) || !has_company())
        return REAL(freopen)(path, mode, stream);
    if (!path)
        return stream;

    FILE *own = REAL(fopen)(path, mode);
    if (own)
        replace(stream, own, own);
    return own;
}

EXPORTED FILE *freopen(const char *path, const char *mode, FILE *stream)
{
    return reopen(path, mode, stream);
}

EXPORTED FILE *freopen64(const char *path, const char *mode, FILE *stream)
{
    return reopen(path, mode, stream);
}

/*
 * The program's buffer is never used: it may be a global, and so be swapped out when the stream is
 * flushed. Each rank would also undo the others' choice for a shared stream, which is harmless.
 */
static int choose_buffering(FILE *stream, int mode)
{
    return REAL(setvbuf)(stream, NULL, mode, BUFSIZ);
}

EXPORTED int setvbuf(FILE *stream, char *buffer, int mode, size_t size)
{
    (void)buffer, (void)size;
    return choose_buffering(stream, mode);
}

EXPORTED void setbuf(FILE *stream, char *buffer)
{
    choose_buffering(stream, buffer ? _IOFBF : _IONBF);
}

EXPORTED void setbuffer(FILE *stream, char *buffer, size_t size)
{
    (void)size;
    choose_buffering(stream, buffer ? _IOFBF : _IONBF);
}
