/*
 * To the kernel all processes are one, whose POSIX locks would never conflict. So each has a
 * description of the file to itself, its proxy, and takes OFD locks on that instead.
 */
#include "process/locks/locks.h"

#include "base/file_id.h"
#include "base/map.h"
#include "base/memory.h"
#include "process/children/child_time.h"
#include "process/console.h"
#include "process/image/real.h"
#include "process/life.h"
#include "process/locks/lock_spans.h"
#include "process/ownership.h"
#include "process/signals.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Seconds. The first lets a loop of tries reach the date at which the lock is free. */
static const double FAILED_TRY = 1e-6, BETWEEN_TRIES_OF_OUTSIDERS = 1e-3;

struct locked_file {
    struct file_id id;
    struct list holds; /* that may have locks */
    struct list queues;
    size_t users;
};

/* A descriptor through which a process has asked for locks. */
struct hold {
    struct hold *next; /* of its owner */
    struct list in_file;
    struct locked_file *file;
    struct process *owner;
    int descriptor;
    bool is_proxy;
    bool is_stale; /* its spans */
    struct spans spans;
};

/* Those that want the same. Only the first tries, so that a release does not wake them all. */
struct queue {
    struct list in_file, waiters;
    struct span span;
    bool is_open; /* false if its one waiter has locks of its own, which do not stop that one */
};

struct waiter {
    struct stuck stuck;
    struct list in_queue;
    struct queue *queue;
    struct hold *hold;
    struct thread *thread;
};

static struct map files;

static void mark_stale(struct hold *hold)
{
    hold->is_stale = true;
    if (list_is_empty(&hold->in_file))
        list_append(&hold->file->holds, &hold->in_file);
}

static const struct spans *spans_of(struct hold *hold)
{
    if (hold->is_stale)
        spans_read(&hold->spans, hold->descriptor);
    hold->is_stale = false;
    if (hold->spans.count == 0) {
        list_remove(&hold->in_file);
        list_init(&hold->in_file);
    }
    return &hold->spans;
}

static struct hold *add_hold(struct process *self, struct file_id id, int descriptor)
{
    struct locked_file **file = (struct locked_file **)map_slot(&files, &id, sizeof id);
    struct libc_state *state = libc_state_of(self);
    struct hold *hold = allocate(1, sizeof *hold);

    if (!*file) {
        *file = allocate_zeroed(1, sizeof **file);
        (*file)->id = id;
        list_init(&(*file)->holds);
        list_init(&(*file)->queues);
    }
    (*file)->users++;
    *hold =
        (struct hold){.next = state->holds, .file = *file, .owner = self, .descriptor = descriptor};
    list_init(&hold->in_file);
    state->holds = hold;
    return hold;
}

static struct hold *plain_hold(struct process *self, struct file_id id, int descriptor)
{
    for (struct hold *hold = libc_state_of(self)->holds; hold; hold = hold->next)
        if (hold->descriptor == descriptor && files_are_one(hold->file->id, id))
            return hold;
    return add_hold(self, id, descriptor);
}

static void name_in_proc(char *path, int file)
{
    sprintf(path, "/proc/self/fd/%d", file);
}

/* A file whose mode forbids opening it again, or a device, gets a mere copy of the descriptor. */
static int open_proxy(int file)
{
    char path[sizeof "/proc/self/fd/2147483647"];
    struct stat status;
    int proxy = -1;

    name_in_proc(path, file);
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode))
        proxy = REAL(open)(path, O_RDWR | O_CLOEXEC);
    if (proxy < 0)
        proxy = REAL(fcntl)(file, F_DUPFD_CLOEXEC, STANDARD_DESCRIPTORS);
    return proxy;
}

static struct hold *proxy_hold(struct process *self, struct file_id id, int file)
{
    for (struct hold *hold = libc_state_of(self)->holds; hold; hold = hold->next)
        if (hold->is_proxy && files_are_one(hold->file->id, id))
            return hold;

    int proxy = open_proxy(file);
    if (proxy < 0)
        return NULL;
    ownership_claim(proxy, self);

    struct hold *hold = add_hold(self, id, proxy);
    hold->is_proxy = true;
    return hold;
}

static bool stands_in_way(struct hold *hold, struct span wanted)
{
    const struct spans *spans = spans_of(hold);

    for (size_t i = 0; i < spans->count; i++)
        if (spans_conflict(spans->items[i], wanted))
            return true;
    return false;
}

/* NULL if it is not one of ours. Another process's comes before one of the asker's own. */
static struct hold *obstacle_to(const struct hold *asker, struct span wanted)
{
    struct hold *own = NULL;

    LIST_EACH_SAFE (node, &asker->file->holds) {
        struct hold *hold = CONTAINER_OF(node, struct hold, in_file);

        if (hold == asker || !stands_in_way(hold, wanted))
            continue;
        if (hold->owner != asker->owner)
            return hold;
        own = hold;
    }
    return own;
}

static void wake_first(const struct queue *queue)
{
    thread_resume(CONTAINER_OF(queue->waiters.next, struct waiter, in_queue)->thread);
}

static void wake(const struct locked_file *file, const struct span *released)
{
    LIST_EACH (node, &file->queues) {
        const struct queue *queue = CONTAINER_OF(node, struct queue, in_file);

        if (!released || spans_overlap(queue->span, *released))
            wake_first(queue);
    }
}

static bool has_locks_on(const struct process *process, const struct locked_file *file)
{
    for (struct hold *hold = process->libc->holds; hold; hold = hold->next)
        if (hold->file == file && spans_of(hold)->count > 0)
            return true;
    return false;
}

static struct queue *queue_for(const struct hold *hold, struct span span)
{
    bool is_open = !has_locks_on(hold->owner, hold->file);

    LIST_EACH (node, &hold->file->queues) {
        struct queue *queue = CONTAINER_OF(node, struct queue, in_file);

        if (is_open && queue->is_open && queue->span.first == span.first &&
            queue->span.last == span.last && queue->span.is_exclusive == span.is_exclusive &&
            queue->span.is_of_flock == span.is_of_flock)
            return queue;
    }

    struct queue *queue = allocate(1, sizeof *queue);
    *queue = (struct queue){.span = span, .is_open = is_open};
    list_init(&queue->waiters);
    list_append(&hold->file->queues, &queue->in_file);
    return queue;
}

static void leave_queue(struct waiter *waiter)
{
    struct queue *queue = waiter->queue;
    bool was_first = queue->waiters.next == &waiter->in_queue;

    waiter->hold->owner->libc->stuck = NULL;
    list_remove(&waiter->in_queue);
    if (list_is_empty(&queue->waiters)) {
        list_remove(&queue->in_file);
        free(queue);
    } else if (was_first) {
        wake_first(queue);
    }
}

static void describe_wait(const struct stuck *stuck, char *text, size_t size)
{
    const struct waiter *waiter = CONTAINER_OF(stuck, const struct waiter, stuck);
    const struct hold *obstacle = obstacle_to(waiter->hold, waiter->queue->span);
    char link[sizeof "/proc/self/fd/2147483647"];
    char path[PATH_MAX] = "";

    name_in_proc(link, waiter->hold->descriptor);
    const char *slash = readlink(link, path, sizeof path - 1) > 0 ? strrchr(path, '/') : NULL;
    const char *name = slash ? slash + 1 : "a file";

    if (obstacle)
        snprintf(text, size, "rank %d has a lock on %.80s", obstacle->owner->index, name);
    else
        snprintf(text, size, "another program has a lock on %.80s", name);
}

/* As the kernel does, follows a short chain of POSIX locks only. */
static bool would_deadlock(const struct hold *asker, const struct hold *obstacle)
{
    enum {
        LONGEST_CHAIN = 10
    };

    for (int links = 0; asker->is_proxy && obstacle && obstacle->is_proxy; links++) {
        const struct stuck *stuck = obstacle->owner->libc->stuck;

        if (obstacle->owner == asker->owner)
            return true;
        if (links > LONGEST_CHAIN || !stuck || stuck->describe != describe_wait)
            return false;

        const struct waiter *waiter = CONTAINER_OF(stuck, const struct waiter, stuck);
        obstacle = waiter->hold->is_proxy ? obstacle_to(waiter->hold, waiter->queue->span) : NULL;
    }
    return false;
}

static int ask_kernel(const struct hold *hold, struct flock range, struct span span)
{
    int operation = span.is_exclusive ? LOCK_EX : LOCK_SH;
    int result = span.is_of_flock
                     ? REAL(flock)(hold->descriptor,
                                   (range.l_type == F_UNLCK ? LOCK_UN : operation) | LOCK_NB)
                     : REAL(fcntl)(hold->descriptor, F_OFD_SETLK, &range);

    return result == 0 ? 0 : errno;
}

static int try_once(struct hold *hold, struct flock range, struct span span)
{
    /* flock() lets go of the lock that it has before it asks for another. */
    bool may_release = !span.is_exclusive || (span.is_of_flock && spans_of(hold)->count > 0);
    int error = ask_kernel(hold, range, span);

    if (error && !(span.is_of_flock && hold->spans.count > 0))
        return error;
    /* Its other descriptors may be copies of this one. */
    for (struct hold *own = hold->owner->libc->holds; own; own = own->next)
        if (own->file == hold->file)
            mark_stale(own);
    if (may_release)
        wake(hold->file, &span);
    return error;
}

/* Another program's lock lasts as long in simulated time as it really does. */
static void outwait_outsider(struct process *self)
{
    struct wish nap = {.until = self->thread.clock + BETWEEN_TRIES_OF_OUTSIDERS};

    children_wait(self, &nap);
    REAL(clock_nanosleep)
    (CLOCK_MONOTONIC, 0, &(struct timespec){0, lround(1e9 * BETWEEN_TRIES_OF_OUTSIDERS)}, NULL);
}

static int wait_for(struct hold *hold, const char *call, struct flock range, struct span span)
{
    struct process *self = hold->owner;
    struct waiter waiter = {{call, describe_wait},
                            .queue = queue_for(hold, span),
                            .hold = hold,
                            .thread = thread_itself(&self->thread)};
    int error = EAGAIN;

    list_append(&waiter.queue->waiters, &waiter.in_queue);
    self->libc->stuck = &waiter.stuck;
    while (error == EAGAIN) {
        const struct hold *obstacle = obstacle_to(hold, span);

        if (would_deadlock(hold, obstacle)) {
            error = EDEADLK;
            break;
        }
        if (obstacle || waiter.queue->waiters.next != &waiter.in_queue)
            signals_await(self, INFINITY);
        else
            outwait_outsider(self);
        error = self->has_signals_due ? EINTR : try_once(hold, range, span);
    }
    leave_queue(&waiter);
    return error;
}

/* The kernel checks this against the proxy, which may allow more. */
static bool mode_allows(int file, int type)
{
    int mode = REAL(fcntl)(file, F_GETFL);

    return !(mode & O_PATH) && !(type == F_RDLCK && (mode & O_ACCMODE) == O_WRONLY) &&
           !(type == F_WRLCK && (mode & O_ACCMODE) == O_RDONLY);
}

static int prepare(struct process *self, struct lock_request *request, struct hold **hold,
                   struct span *span)
{
    struct file_id id;

    children_meet(self);
    if (!file_id_of_descriptor(request->file, &id))
        return EBADF;

    int error = span_of_range(request->file, &request->range, span);
    if (error)
        return error;
    span->is_of_flock = request->kind == LOCK_OF_WHOLE_FILE;
    if (request->kind == LOCK_OF_PROCESS) {
        request->range.l_pid = 0;
        *hold = proxy_hold(self, id, request->file);
    } else {
        *hold = plain_hold(self, id, request->file);
    }
    return *hold ? 0 : ENOLCK;
}

int lock_set(struct process *self, const struct lock_request *request)
{
    struct lock_request exact = *request;
    struct hold *hold = NULL;
    struct span span;
    int error = prepare(self, &exact, &hold, &span);

    if (error)
        return error;
    if (hold->is_proxy && !mode_allows(exact.file, exact.range.l_type))
        return EBADF;
    error = try_once(hold, exact.range, span);
    if (error != EAGAIN)
        return error;
    if (exact.waits)
        return wait_for(hold, exact.call, exact.range, span);
    process_delay(self, FAILED_TRY);
    return error;
}

int lock_test(struct process *self, struct lock_request *request, struct process **holder)
{
    struct lock_request exact = *request;
    struct hold *hold = NULL;
    struct span span;
    int error = prepare(self, &exact, &hold, &span);

    if (error)
        return error;
    if (REAL(fcntl)(hold->descriptor, F_OFD_GETLK, &exact.range) != 0)
        return errno;
    if (exact.range.l_type == F_UNLCK) {
        request->range.l_type = F_UNLCK;
        return 0;
    }
    request->range = exact.range;
    process_delay(self, FAILED_TRY);

    /* Whoever has the lock that the kernel names has its first byte within the range asked for. */
    span.first = span.last = span.first > exact.range.l_start ? span.first : exact.range.l_start;
    const struct hold *obstacle = exact.range.l_pid < 0 ? obstacle_to(hold, span) : NULL;
    if (obstacle && obstacle->is_proxy)
        *holder = obstacle->owner;
    return 0;
}

static void unlock_all(const struct hold *hold)
{
    REAL(fcntl)(hold->descriptor, F_OFD_SETLK, &(struct flock){.l_type = F_UNLCK});
    if (!hold->is_proxy)
        REAL(flock)(hold->descriptor, LOCK_UN);
}

static void drop(struct hold **link)
{
    struct hold *hold = *link;
    struct locked_file *file = hold->file;

    /* A child may have a copy of the proxy, and inherits no POSIX lock. */
    if (hold->is_proxy) {
        unlock_all(hold);
        ownership_drop(hold->descriptor);
        REAL(close)(hold->descriptor);
    }
    *link = hold->next;
    list_remove(&hold->in_file);
    free(hold->spans.items);
    free(hold);
    wake(file, NULL);
    if (--file->users == 0)
        free(map_remove(&files, &file->id, sizeof file->id));
}

static bool is_held(const struct process *self, struct file_id id)
{
    for (const struct hold *hold = self->libc->holds; hold; hold = hold->next)
        if (files_are_one(hold->file->id, id))
            return true;
    return false;
}

void locks_close(struct process *self, int file)
{
    struct file_id id;

    if (!file_id_of_descriptor(file, &id) || !is_held(self, id))
        return;
    children_meet(self);
    for (int copy = -1; (copy = ownership_next_copy(file, copy)) >= 0;)
        mark_stale(plain_hold(self, id, copy));
    for (struct hold **link = &self->libc->holds; *link;) {
        const struct hold *hold = *link;

        if (files_are_one(hold->file->id, id) && (hold->is_proxy || hold->descriptor == file))
            drop(link);
        else
            link = &(*link)->next;
    }
}

/* Its descriptors stay open, so it has to let go of what closing them would. */
void locks_end_process(struct process *self)
{
    bool has_flushed = false;

    while (self->libc->holds) {
        struct hold *hold = self->libc->holds;
        struct file_id id;

        if (spans_of(hold)->count > 0 && file_id_of_descriptor(hold->descriptor, &id) &&
            files_are_one(id, hold->file->id)) {
            /* The next holder must find what this one has written. */
            if (!has_flushed)
                REAL(fflush)(NULL);
            has_flushed = true;
            unlock_all(hold);
        }
        drop(&self->libc->holds);
    }
}
