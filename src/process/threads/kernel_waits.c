#include "process/threads/kernel_waits.h"

#include "process/image/real.h"

#include <linux/futex.h>
#include <poll.h>
#include <stdio.h>
#include <sys/syscall.h>

/* The calls that wait for the descriptor in their first argument. */
static const struct {
    long number;
    const char *name;
    short events;
} on_files[] = {
    {SYS_read, "read", POLLIN},     {SYS_readv, "readv", POLLIN},
    {SYS_recvfrom, "recv", POLLIN}, {SYS_recvmsg, "recvmsg", POLLIN},
    {SYS_accept, "accept", POLLIN}, {SYS_accept4, "accept", POLLIN},
    {SYS_write, "write", POLLOUT},  {SYS_writev, "writev", POLLOUT},
    {SYS_sendto, "send", POLLOUT},  {SYS_sendmsg, "sendmsg", POLLOUT},
};

struct kernel_wait {
    struct watch watch;
    const struct system_call *call;
    short events;
};

static bool is_file_ready(const struct watch *watch)
{
    const struct kernel_wait *wait = (const struct kernel_wait *)watch;
    struct pollfd file = {.fd = (int)wait->call->arguments[0], .events = wait->events};

    return REAL(poll)(&file, 1, 0) > 0;
}

static bool has_word_changed(const struct watch *watch)
{
    const long *arguments = ((const struct kernel_wait *)watch)->call->arguments;
    const int *word = process_locate(watch->wait.thread->roster->process, (void *)arguments[0]);

    return *(const volatile int *)word != (int)arguments[2];
}

static void describe_file(const struct stuck *stuck, char *text, size_t size)
{
    snprintf(text, size, "descriptor %d",
             (int)((const struct kernel_wait *)stuck)->call->arguments[0]);
}

static void describe_number(const struct stuck *stuck, char *text, size_t size)
{
    snprintf(text, size, "number %ld", ((const struct kernel_wait *)stuck)->call->number);
}

static bool waits_for_word(const struct system_call *call)
{
    long command = call->arguments[1] & FUTEX_CMD_MASK;

    return call->number == SYS_futex && (command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET);
}

void kernel_wait_out(struct process *self, const struct system_call *call)
{
    struct kernel_wait wait = {.watch = {.wait = {.stuck = {"a system call", describe_number},
                                                  .until = INFINITY,
                                                  .thread = thread_with_name(self)},
                                         .is_outside = true},
                               .call = call};
    struct watch *watch = &wait.watch;

    if (waits_for_word(call)) {
        watch->wait.stuck = (struct stuck){.call = "futex"};
        watch->wait.address = (const void *)call->arguments[0];
        watch->is_over = has_word_changed;
        watch->is_outside = self->libc->children != NULL;
    }
    for (size_t i = 0; i < LENGTH_OF(on_files); i++) {
        if (on_files[i].number == call->number) {
            watch->wait.stuck = (struct stuck){on_files[i].name, describe_file};
            watch->is_over = is_file_ready;
            wait.events = on_files[i].events;
        }
    }
    if (!watch->is_over || !watch->is_over(watch))
        watchers_wait(self, watch);
}
