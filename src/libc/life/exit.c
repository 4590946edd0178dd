#include "libc/stand_in.h"

#include "base/drafts.h"
#include "base/memory.h"
#include "base/message.h"
#include "libc/life/exit.h"
#include "libc/life/fork_handlers.h"
#include "libc/time/alarms.h"
#include "process/children/children.h"
#include "process/image/addresses.h"
#include "process/image/constructors.h"
#include "process/locks/locks.h"
#include "process/threads/lives.h"
#include "settings/settings.h"

#include <stdlib.h>
#include <unistd.h>

int __cxa_atexit(void (*function)(void *), void *argument, void *object);
void __cxa_finalize(void *object);
int __cxa_at_quick_exit(void (*function)(void *), void *object);
int __cxa_thread_atexit_impl(void (*function)(void *), void *argument, void *object);

struct exit_handler {
    struct exit_handler *next;
    void (*function)(void *argument);
    void (*function_of_status)(int status, void *argument);
    void *argument, *object;
};

/* Not zero while ranks run. A child made by vfork() can be told from the job by this alone. */
static pid_t job;

static int add_handler(struct exit_handler **list, struct exit_handler handler)
{
    handler.next = *list;
    *list = duplicate(&handler, 1, sizeof handler);
    return 0;
}

/* A handler may add others, or call exit() itself. */
static void run_handlers(struct exit_handler **list, int status)
{
    while (*list) {
        struct exit_handler handler = **list;

        free(*list);
        *list = handler.next;
        if (handler.function)
            handler.function(handler.argument);
        else if (handler.function_of_status)
            handler.function_of_status(status, handler.argument);
    }
}

/* A library that the ranks share cleans up once, when the job ends. */
static bool belongs_to_rank(const void *function, const void *object)
{
    if (object)
        return objects_keep_private(object);
    return objects_keep_private(function) || objects_is_ours(function);
}

EXPORTED int __cxa_atexit(void (*function)(void *), void *argument, void *object)
{
    if (!belongs_to_rank((const void *)function, object))
        return REAL(__cxa_atexit)(function, argument, object);
    return add_handler(
        &libc_state_in_use()->exit_handlers,
        (struct exit_handler){.function = function, .argument = argument, .object = object});
}

/* A library's last destructor calls this, for the handlers that it has left. */
EXPORTED void __cxa_finalize(void *object)
{
    struct process *resident = process_resident();

    if (!object || !objects_keep_private(object)) {
        REAL(__cxa_finalize)(object);
        return;
    }
    if (!resident || !resident->libc)
        return;

    struct exit_handler *chosen = NULL;
    struct exit_handler **end = &chosen;
    for (struct exit_handler **link = &resident->libc->exit_handlers; *link;) {
        if ((*link)->object != object) {
            link = &(*link)->next;
            continue;
        }
        *end = *link;
        *link = (*end)->next;
        end = &(*end)->next;
    }
    *end = NULL;
    run_handlers(&chosen, 0);
    fork_handlers_remove(object);
}

EXPORTED int on_exit(void (*function)(int, void *), void *argument)
{
    if (!belongs_to_rank((const void *)function, NULL))
        return REAL(on_exit)(function, argument);
    return add_handler(&libc_state_in_use()->exit_handlers,
                       (struct exit_handler){.function_of_status = function, .argument = argument});
}

EXPORTED int __cxa_at_quick_exit(void (*function)(void *), void *object)
{
    if (!belongs_to_rank((const void *)function, object))
        return REAL(__cxa_at_quick_exit)(function, object);
    return add_handler(&libc_state_in_use()->quick_exit_handlers,
                       (struct exit_handler){.function = function});
}

static struct exit_handler **handlers_of_thread(struct libc_state *state)
{
    const struct process *self = process_running();

    return self && self->thread.borrower ? &thread_with_name(self)->exit_handlers
                                         : &state->thread_exit_handlers;
}

void exit_run_thread_handlers(struct exit_handler **handlers)
{
    run_handlers(handlers, EXIT_SUCCESS);
}

EXPORTED int __cxa_thread_atexit_impl(void (*function)(void *), void *argument, void *object)
{
    if (!on_simulation_thread || !belongs_to_rank((const void *)function, object))
        return REAL(__cxa_thread_atexit_impl)(function, argument, object);
    return add_handler(handlers_of_thread(libc_state_in_use()),
                       (struct exit_handler){.function = function, .argument = argument});
}

/* The rank that is to end, or NULL if this whole process is. */
static struct process *exiting_rank(int status)
{
    struct process *self = process_running();

    if (REAL(getpid)() != job)
        return NULL;
    if (self) {
        self->ties++;
        return self;
    }
    complain("rank %d exited with status %d %s, which ends the whole job",
             process_resident()->index, status,
             on_simulation_thread ? "in a callback"
                                  : "from a thread of a library that ranks share");
    stop((unsigned char)status ? status : EXIT_FAILURE);
}

static _Noreturn void end(struct process *self, int status)
{
    burst_interrupt();
    thread_catch_up(&self->thread);
    if (self->has_threads)
        threads_stop_others(self);
    alarms_cancel(self);
    process_announce_exit(self, status);
    if (locks_are_used_by(self))
        locks_end_process(self);
    while (children_of(self))
        child_forget(children_of(self));
    process_end(self);
}

static void clean_up(int status)
{
    struct process *resident = process_resident();
    struct libc_state *state = resident ? resident->libc : libc_state_in_use();

    if (state) {
        run_handlers(handlers_of_thread(state), status);
        run_handlers(&state->exit_handlers, status);
    }
    if (!resident || resident->has_run_destructors)
        return;
    resident->has_run_destructors = true;
    plugins_close_all(resident);
    if (settings.privatize || resident->image->living_count == 1)
        objects_finalise_private(&resident->image->objects);
}

void exit_rank(int status)
{
    struct process *self = exiting_rank(status);

    clean_up(status);
    if (self)
        end(self, status);
    REAL(exit)(status);
    __builtin_unreachable();
}

EXPORTED void exit(int status)
{
    exit_rank(status);
}

EXPORTED void quick_exit(int status)
{
    struct process *self = exiting_rank(status);

    run_handlers(&libc_state_in_use()->quick_exit_handlers, status);
    if (self)
        end(self, status);
    REAL(quick_exit)(status);
    __builtin_unreachable();
}

static _Noreturn void exit_at_once(int status)
{
    struct process *self = exiting_rank(status);

    if (self)
        end(self, status);
    REAL(_exit)(status);
    __builtin_unreachable();
}

EXPORTED void _exit(int status)
{
    exit_at_once(status);
}

EXPORTED void _Exit(int status)
{
    exit_at_once(status);
}

static void divert_real_exit(int status, void *unused)
{
    if (REAL(getpid)() != job)
        return;
    REAL(on_exit)(divert_real_exit, unused);
    exit_rank(status);
}

void exits_start(void)
{
    job = REAL(getpid)();
    REAL(on_exit)(divert_real_exit, NULL);
}

void exit_job(int status)
{
    job = 0;
    fflush(NULL);
    drafts_remove();
    objects_finalise_shared(&image_first()->objects);
    REAL(exit)(status);
    __builtin_unreachable();
}
