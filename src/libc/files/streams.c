/* The standard streams, which ranks share: rank 0 alone reads, and none may spoil them. */
#include "libc/stand_in.h"

#include "libc/files/descriptors.h"
#include "libc/life/children.h"
#include "libc/life/commands.h"
#include "process/console.h"
#include "process/threads/lives.h"

#include <stdio_ext.h>
#include <unistd.h>

static bool is_output(const FILE *stream)
{
    return stream == console_output || stream == console_errors;
}

/* The stream itself stays, for the other ranks, and C++'s streams, which hold on to it. */
static int redirect(FILE *stream, int source)
{
    int standard = libc_standard_descriptor(stream);

    if (standard == STDIN_FILENO)
        __fpurge(stream);
    else
        REAL(fflush)(stream);
    clearerr(stream);
    if (descriptors_are_private())
        return descriptors_redirect(source, standard);
    return source < 0 ? REAL(close)(standard) : REAL(dup2)(source, standard);
}

static void before_closing(FILE *stream)
{
    int own_errno = errno;
    int file = fileno(stream);

    errno = own_errno;
    if (file >= 0)
        descriptors_before_closing(file);
}

EXPORTED int fclose(FILE *stream)
{
    if (commands_own(stream))
        return pclose(stream);
    take_turn();
    if (libc_standard_descriptor(stream) < 0) {
        before_closing(stream);
        return REAL(fclose)(stream);
    }
    return redirect(stream, -1) < 0 ? EOF : 0;
}

static int flush(FILE *stream)
{
    if (stream && !is_output(stream)) {
        take_turn();
        children_before_writing(stream->_fileno);
        return REAL(fflush)(stream);
    }
    return REAL(fflush)(stream) == 0 && console_flush() ? 0 : EOF;
}

EXPORTED int fflush(FILE *stream)
{
    return flush(stream);
}

EXPORTED int fflush_unlocked(FILE *stream)
{
    return flush(stream);
}

static FILE *reopen(const char *path, const char *mode, FILE *stream)
{
    take_turn();
    if (libc_standard_descriptor(stream) < 0) {
        before_closing(stream);
        return REAL(freopen)(path, mode, stream);
    }
    if (!path)
        return stream;

    FILE *file = REAL(fopen)(path, mode);
    if (!file)
        return NULL;

    int result = redirect(stream, fileno(file));
    REAL(fclose)(file);
    return result < 0 ? NULL : stream;
}

EXPORTED FILE *freopen(const char *path, const char *mode, FILE *stream)
{
    return reopen(path, mode, stream);
}

EXPORTED FILE *freopen64(const char *path, const char *mode, FILE *stream)
{
    return reopen(path, mode, stream);
}

/* The program's buffer is never used: it may be a global, and be swapped out at the next flush. */
static int choose_buffering(FILE *stream, int mode)
{
    if (!is_output(stream))
        return REAL(setvbuf)(stream, NULL, mode, BUFSIZ);
    if (mode != _IOFBF)
        console_stop_buffering();
    return stream == console_output && mode == _IONBF ? REAL(setvbuf)(stream, NULL, mode, 0) : 0;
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

EXPORTED void setlinebuf(FILE *stream)
{
    choose_buffering(stream, _IOLBF);
}

/* A rank may be suspended with such a lock, which must not keep other ranks from printing. */
static bool needs_no_lock(const FILE *stream)
{
    const struct process *self = process_running();

    return is_output(stream) && self && !self->has_threads;
}

EXPORTED void flockfile(FILE *stream)
{
    if (!needs_no_lock(stream))
        REAL(flockfile)(stream);
}

EXPORTED int ftrylockfile(FILE *stream)
{
    return needs_no_lock(stream) ? 0 : REAL(ftrylockfile)(stream);
}

EXPORTED void funlockfile(FILE *stream)
{
    if (!is_output(stream) || thread_holds_streams())
        REAL(funlockfile)(stream);
}
