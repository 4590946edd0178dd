#include "process/children/children.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/system/own_folder.h"
#include "base/text.h"
#include "process/image/real.h"
#include "process/life.h"
#include "process/signals.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <unistd.h>

#define PRELOAD_VARIABLE "LD_PRELOAD"

/* Tables, as signal handlers read them, and reap children. */
static struct child *children, *unused;
static struct lifeline *lines;
static int slots_used, living_count, segment;
static uint64_t latest_serial;
static char *library;
static const struct child *own;

static void on_relay(int number, siginfo_t *cause, void *registers)
{
    int slot = cause->si_value.sival_int / NSIG;

    (void)number, (void)registers;
    if (cause->si_code != SI_QUEUE || slot < 0 || slot >= slots_used || !children[slot].parent)
        return;

    siginfo_t original = {.si_signo = cause->si_value.sival_int % NSIG, .si_code = SI_USER};
    original.si_pid = cause->si_pid;
    original.si_uid = cause->si_uid;
    signals_relay(children[slot].parent, &original);
}

void child_announce(struct child *child, const siginfo_t *cause)
{
    if (child->was_announced)
        return;
    child->was_announced = true;
    signals_relay(child->parent, cause);
}

static bool route_sigchld(const siginfo_t *cause)
{
    struct process *resident = process_resident();

    for (struct child *child = children; child < children + slots_used; child++) {
        if (!child->parent || child->pid != cause->si_pid)
            continue;
        if (cause->si_code == CLD_STOPPED || cause->si_code == CLD_CONTINUED)
            signals_relay(child->parent, cause);
        else
            child_announce(child, cause);
        return true;
    }
    /* It may come before fork() has told us the number. */
    if (!children_of(resident) || resident->in_program)
        return false;
    signals_relay(resident, cause);
    return true;
}

static void set_up(void)
{
    struct sigaction action = {.sa_sigaction = on_relay,
                               .sa_flags = SA_SIGINFO | SA_RESTART | SA_NODEFER};

    /* Linux lets a removed segment be attached for as long as anyone has it, and then frees it. */
    segment = shmget(IPC_PRIVATE, LIFELINE_SLOTS * sizeof *lines, S_IRUSR | S_IWUSR);
    lines = shmat(segment, NULL, 0);
    if (lines == (void *)-1)
        die("cannot share memory with a child process: %s", strerror(errno));
    shmctl(segment, IPC_RMID, NULL);
    if (getrandom(&latest_serial, sizeof latest_serial, 0) < 0)
        die("cannot get a random number: %s", strerror(errno));
    children = reserve_zeroed(LIFELINE_SLOTS, sizeof *children);
    library = path_from_own_folder(LIBEXECDIR_FROM_LIBDIR "/orrery/child.so");
    if (strpbrk(library, " :")) {
        warn("the sleeps of child processes cannot be counted, as the loader cannot preload %s: "
             "its path has a space or a colon",
             library);
        *library = '\0';
    }
    REAL(sigaction)(RELAY_SIGNAL, &action, NULL);
    signals_route_sigchld = route_sigchld;
}

static struct child *take_slot(const struct process *self)
{
    struct child *child = unused;

    if (child) {
        unused = child->next;
        return child;
    }
    if (slots_used == LIFELINE_SLOTS)
        die("rank %d starts a child process, while ranks have %d that they have not waited for",
            self->index, LIFELINE_SLOTS);
    return &children[slots_used++];
}

struct child *child_expect(struct process *self, pid_t seen_pid)
{
    if (!children)
        set_up();
    signals_expect_relays(self);

    struct child *child = take_slot(self);
    struct child **end = &libc_state_of(self)->children;

    *child = (struct child){.parent = self,
                            .line = &lines[child - children],
                            .origin = self->thread.clock,
                            .killed_at = INFINITY};
    *child->line = (struct lifeline){.serial = ++latest_serial, .job = job_pid, .parent = seen_pid};
    while (*end)
        end = &(*end)->next;
    *end = child;
    living_count++;
    return child;
}

void child_forget(struct child *child)
{
    struct child **link = &child->parent->libc->children;

    while (*link != child)
        link = &(*link)->next;
    *link = child->next;
    child->line->serial = 0;
    lifeline_notify(child->line);
    *child = (struct child){.next = unused};
    unused = child;
    living_count--;
}

struct child *child_find(const struct process *self, pid_t pid)
{
    struct child *child = children_of(self);

    while (child && child->pid != pid)
        child = child->next;
    return child;
}

bool children_exist(void)
{
    return living_count > 0;
}

void child_become(const struct child *child)
{
    own = child;
    lifeline_take(child->line, (int)(child - children));
    environ = child_environment(child, environ);
}

char **child_environment(const struct child *child, char *const *environment)
{
    enum {
        ADDED_ENTRIES = 3,
        LONGEST_NUMBERS = 64
    };
    const char *preloaded = "";
    size_t count = 0;

    for (; environment && environment[count]; count++)
        if (text_after(environment[count], PRELOAD_VARIABLE "="))
            preloaded = text_after(environment[count], PRELOAD_VARIABLE "=");

    size_t room = sizeof PRELOAD_VARIABLE "=:" LIFELINE_VARIABLE "=" + strlen(preloaded) +
                  strlen(library) + LONGEST_NUMBERS;
    char **entries = allocate_zeroed(1, (count + ADDED_ENTRIES) * sizeof *entries + room);
    char **next = entries;
    char *text = (char *)(entries + count + ADDED_ENTRIES);
    const char *added = strstr(preloaded, library) ? "" : library;

    for (size_t i = 0; i < count; i++)
        if (!text_after(environment[i], PRELOAD_VARIABLE "=") &&
            !text_after(environment[i], LIFELINE_VARIABLE "="))
            *next++ = environment[i];
    *next++ = text;
    text += sprintf(text, PRELOAD_VARIABLE "=%s%s%s", preloaded, *preloaded && *added ? ":" : "",
                    added);
    *next = ++text;
    sprintf(text, LIFELINE_VARIABLE "=%d:%td:%" PRIu64, segment, child - children,
            (uint64_t)child->line->serial);
    return entries;
}

char **child_own_environment(char *const *environment)
{
    return own ? child_environment(own, environment) : NULL;
}
