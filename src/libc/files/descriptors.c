#include "libc/stand_in.h"

#include "base/file_id.h"
#include "base/memory.h"
#include "base/message.h"
#include "libc/files/descriptors.h"
#include "libc/life/children.h"
#include "process/console.h"
#include "process/locks/locks.h"
#include "process/ownership.h"

#include <fcntl.h>
#include <stdio_ext.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

ssize_t __read_chk(int file, void *bytes, size_t length, size_t room);

/* Where each standard descriptor leads: to one of the copies below, or to one of the rank's own. */
struct descriptors {
    int targets[STANDARD_DESCRIPTORS];
};

/* Made when a rank first redirects anything. */
static bool are_swapped;
static struct descriptors of_first_rank, of_other_ranks;
static int closed; /* it can be neither read nor written */

bool descriptors_are_private(void)
{
    return process_resident() && REAL(getpid)() == job_pid;
}

static int copy_aside(int descriptor)
{
    return REAL(fcntl)(descriptor, F_DUPFD_CLOEXEC, STANDARD_DESCRIPTORS);
}

static const struct descriptors *descriptors_in(const struct libc_state *state)
{
    return state && state->descriptors ? state->descriptors : &of_other_ranks;
}

static void lead(int standard, int target)
{
    REAL(dup2)(target, standard);
    console_routes[standard] = 0;
    for (int route = STDOUT_FILENO; route <= STDERR_FILENO; route++)
        if (target == of_first_rank.targets[route])
            console_routes[standard] = route;
}

static void swap_descriptors(struct libc_state *leaving, const struct libc_state *entering)
{
    const int *old = descriptors_in(leaving)->targets;
    const int *next = descriptors_in(entering)->targets;

    /* All ranks but the first share this stream, so what it has read ahead goes back. */
    if (leaving->variables.input == libc_empty_input() &&
        old[STDIN_FILENO] != of_other_ranks.targets[STDIN_FILENO]) {
        REAL(fflush)(libc_empty_input());
        __fpurge(libc_empty_input());
    }
    clearerr(libc_empty_input());
    for (int i = 0; i < STANDARD_DESCRIPTORS; i++)
        if (old[i] != next[i])
            lead(i, next[i]);
}

static void start_swapping(void)
{
    closed = REAL(open)("/dev/null", O_PATH | O_CLOEXEC);
    if (closed < 0)
        die("cannot open /dev/null: %s", strerror(errno));
    for (int i = 0; i < STANDARD_DESCRIPTORS; i++) {
        int copy = copy_aside(i);
        of_first_rank.targets[i] = copy >= 0 ? copy : closed;
    }
    of_other_ranks = of_first_rank;
    of_other_ranks.targets[STDIN_FILENO] = fileno(libc_empty_input());
    libc_empty_input()->_fileno = STDIN_FILENO;
    libc_state_of(process_at(0))->descriptors = duplicate(&of_first_rank, 1, sizeof of_first_rank);
    console_move(STDOUT_FILENO, of_first_rank.targets[STDOUT_FILENO]);
    console_move(STDERR_FILENO, of_first_rank.targets[STDERR_FILENO]);
    lead(STDIN_FILENO, descriptors_in(process_resident()->libc)->targets[STDIN_FILENO]);
    libc_state_on_swap(swap_descriptors);
    are_swapped = true;
}

/* A program that restores what it had saved with dup() is back on the job's own output. */
static int target_for(int source, int standard)
{
    const int *job = of_first_rank.targets;

    if (source < 0)
        return closed;
    if (standard != STDIN_FILENO && descriptors_are_one_file(source, job[standard]))
        return job[standard];
    for (int route = STDOUT_FILENO; standard != STDIN_FILENO && route <= STDERR_FILENO; route++)
        if (descriptors_are_one_file(source, job[route]))
            return job[route];
    return copy_aside(source);
}

static bool is_shared(int target)
{
    for (int i = 0; i < STANDARD_DESCRIPTORS; i++)
        if (target == of_first_rank.targets[i] || target == of_other_ranks.targets[i])
            return true;
    return target == closed;
}

int descriptors_redirect(int source, int standard)
{
    if (!are_swapped)
        start_swapping();

    struct libc_state *state = libc_state_in_use();
    int target = target_for(source, standard);
    if (target < 0)
        return -1;
    if (!state->descriptors)
        state->descriptors = duplicate(&of_other_ranks, 1, sizeof of_other_ranks);
    if (!is_shared(state->descriptors->targets[standard]))
        REAL(close)(state->descriptors->targets[standard]);
    state->descriptors->targets[standard] = target;
    lead(standard, target);
    return standard;
}

static struct process *caller(void)
{
    struct process *self = process_running();

    return self && self->in_program ? self : NULL;
}

int descriptors_claim(int fresh)
{
    if (caller())
        ownership_claim(fresh, process_current);
    return fresh;
}

int descriptors_note_copy(int file, int copy)
{
    if (caller()) {
        ownership_claim(copy, process_current);
        ownership_note_copy(file, copy);
    }
    return copy;
}

void descriptors_before_closing(int file)
{
    if (!caller())
        return;
    children_before_writing(file);
    if (locks_are_used_by(process_current)) {
        struct process *self = burst_interrupt();

        locks_close(self, file);
        burst_resume(self);
    }
    ownership_drop(file);
}

int descriptors_renumber(int fresh)
{
    for (int i = 0; are_swapped && fresh >= 0 && i < STANDARD_DESCRIPTORS; i++) {
        if (descriptors_in(process_resident()->libc)->targets[i] == closed &&
            descriptors_are_private() && descriptors_redirect(fresh, i) == i) {
            REAL(close)(fresh);
            return i;
        }
    }
    return descriptors_claim(fresh);
}

static bool is_private(int file)
{
    return file >= 0 && file < STANDARD_DESCRIPTORS && descriptors_are_private();
}

EXPORTED int close(int file)
{
    descriptors_before_closing(file);
    if (!is_private(file))
        return REAL(close)(file);
    descriptors_redirect(-1, file);
    return 0;
}

EXPORTED int dup(int file)
{
    return descriptors_note_copy(file, descriptors_renumber(REAL(dup)(file)));
}

EXPORTED int dup2(int source, int file)
{
    if (source == file || source < 0)
        return REAL(dup2)(source, file);
    descriptors_before_closing(file);
    return is_private(file) ? descriptors_redirect(source, file)
                            : descriptors_note_copy(source, REAL(dup2)(source, file));
}

EXPORTED int dup3(int source, int file, int flags)
{
    if (source == file || source < 0)
        return REAL(dup3)(source, file, flags);
    descriptors_before_closing(file);
    return is_private(file) ? descriptors_redirect(source, file)
                            : descriptors_note_copy(source, REAL(dup3)(source, file, flags));
}

static int claim_pair(int result, const int ends[2])
{
    if (result == 0) {
        descriptors_claim(ends[0]);
        descriptors_claim(ends[1]);
    }
    return result;
}

EXPORTED int pipe(int ends[2])
{
    return claim_pair(REAL(pipe)(ends), ends);
}

EXPORTED int pipe2(int ends[2], int flags)
{
    return claim_pair(REAL(pipe2)(ends, flags), ends);
}

EXPORTED int socketpair(int domain, int type, int protocol, int ends[2])
{
    return claim_pair(REAL(socketpair)(domain, type, protocol, ends), ends);
}

static bool reads_nothing_from(int file)
{
    struct process *resident = process_resident();

    return file == STDIN_FILENO && !are_swapped && resident && resident->index != 0 &&
           !in_forked_child;
}

EXPORTED ssize_t read(int file, void *bytes, size_t length)
{
    if (reads_nothing_from(file))
        return 0;
    return children_before_reading(file) ? REAL(read)(file, bytes, length) : fail_with(EINTR);
}

EXPORTED ssize_t __read_chk(int file, void *bytes, size_t length, size_t room)
{
    return length > room ? REAL(__read_chk)(file, bytes, length, room) : read(file, bytes, length);
}
