/* fcntl(), lockf() and flock(). */
#include "libc/stand_in.h"

#include "libc/files/descriptors.h"
#include "libc/identity.h"
#include "process/locks/locks.h"

#include <stdarg.h>
#include <sys/file.h>
#include <unistd.h>

static int set(struct lock_request request)
{
    for (;;) {
        struct lock_request attempt = request;
        struct process *self = burst_interrupt();
        int error = lock_set(self, &attempt);
        bool restarts = error == EINTR && signals_due_restart(self);

        burst_resume(self);
        if (!restarts)
            return error ? fail_with(error) : 0;
    }
}

static int test(enum lock_kind kind, int file, struct flock *range)
{
    struct lock_request request = {.kind = kind, .file = file, .range = *range};
    struct process *self = burst_interrupt();
    struct process *holder = NULL;
    int error = lock_test(self, &request, &holder);

    *range = request.range;
    if (holder)
        range->l_pid = identity_of(holder);
    burst_resume(self);
    return error ? fail_with(error) : 0;
}

static int control(int file, int command, void *argument)
{
    bool is_posix = command == F_GETLK || command == F_SETLK || command == F_SETLKW;
    bool is_ofd = command == F_OFD_GETLK || command == F_OFD_SETLK || command == F_OFD_SETLKW;
    enum lock_kind kind = is_posix ? LOCK_OF_PROCESS : LOCK_OF_DESCRIPTION;

    if (command == F_DUPFD || command == F_DUPFD_CLOEXEC)
        return descriptors_note_copy(file, REAL(fcntl)(file, command, argument));
    if (!(is_posix || is_ofd) || !argument || !is_program_of_rank())
        return REAL(fcntl)(file, command, argument);
    if (command == F_GETLK || command == F_OFD_GETLK)
        return test(kind, file, argument);
    return set((struct lock_request){"fcntl", kind, file, *(struct flock *)argument,
                                     .waits = command == F_SETLKW || command == F_OFD_SETLKW});
}

/* Like the C library's, it reads an argument whether or not there is one. */
#define CONTROLLER(name)                                                                           \
    EXPORTED UNSANITIZED int name(int file, int command, ...)                                      \
    {                                                                                              \
        va_list arguments;                                                                         \
        va_start(arguments, command);                                                              \
        void *argument = va_arg(arguments, void *);                                                \
        va_end(arguments);                                                                         \
        return control(file, command, argument);                                                   \
    }

CONTROLLER(fcntl)
CONTROLLER(fcntl64)

static int lock_from_position(int file, int command, off_t length)
{
    struct flock range = {.l_type = F_WRLCK, .l_whence = SEEK_CUR, .l_len = length};

    if (command < F_ULOCK || command > F_TEST || !is_program_of_rank())
        return REAL(lockf)(file, command, length);
    if (command == F_TEST) {
        range.l_type = F_RDLCK;
        if (test(LOCK_OF_PROCESS, file, &range) != 0)
            return -1;
        return range.l_type == F_UNLCK ? 0 : fail_with(EACCES);
    }
    if (command == F_ULOCK)
        range.l_type = F_UNLCK;
    return set((struct lock_request){"lockf", LOCK_OF_PROCESS, file, range, command == F_LOCK});
}

EXPORTED int lockf(int file, int command, off_t length)
{
    return lock_from_position(file, command, length);
}

EXPORTED int lockf64(int file, int command, off64_t length)
{
    return lock_from_position(file, command, length);
}

EXPORTED int flock(int file, int operation)
{
    int mode = operation & ~LOCK_NB;
    struct flock range = {.l_type = mode == LOCK_SH ? F_RDLCK : F_WRLCK};

    if ((mode != LOCK_SH && mode != LOCK_EX && mode != LOCK_UN) || !is_program_of_rank())
        return REAL(flock)(file, operation);
    if (mode == LOCK_UN)
        range.l_type = F_UNLCK;
    return set(
        (struct lock_request){"flock", LOCK_OF_WHOLE_FILE, file, range, !(operation & LOCK_NB)});
}
