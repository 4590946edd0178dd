/* What the SMPI_SHARED_* macros call. Our own work in them is not charged to the rank. */
#include "base/map.h"
#include "base/memory.h"
#include "base/message.h"
#include "compute/burst.h"
#include "compute/folding/fold.h"
#include "process/life.h"
#include "settings/settings.h"
#include "smpi_extensions.h"

#include <stdlib.h>

struct shared_call {
    void *result;
    bool is_known;
    struct process *caller;
    struct waiter *waiters;
};

struct waiter {
    struct thread *thread;
    struct waiter *next;
};

static struct map calls;

static struct process *enter(const char *macro)
{
    if (!on_simulation_thread)
        die("%s was used outside any rank", macro);
    return burst_interrupt();
}

static void *leave_with(struct process *interrupted, void *block, size_t size)
{
    if (!block && address_space_limit() != SIZE_MAX)
        die("out of address space for a shared allocation of %zu bytes: folded memory counts "
            "against ulimit -v, which is %zu KiB",
            size, address_space_limit() >> 10);
    if (!block)
        die("out of address space for a shared allocation of %zu bytes", size);
    burst_resume(interrupted);
    return block;
}

EXPORTED void *smpi_shared_malloc(size_t size, const char *file, int line)
{
    struct process *self = enter("SMPI_SHARED_MALLOC");

    if (settings.folding == FOLDING_OFF)
        return leave_with(self, allocate(size, 1), size);
    if (settings.folding == FOLDING_LOCAL)
        return leave_with(self, fold_allocate_for_place(size, file, line), size);
    return leave_with(self, fold_allocate(size), size);
}

static void check_offsets(size_t size, const size_t *offsets, int count)
{
    size_t previous = 0;

    if (count < 0 || (count > 0 && !offsets))
        die("SMPI_PARTIAL_SHARED_MALLOC was given no list of %d ranges", count);
    for (size_t i = 0; i < 2 * (size_t)count; i++) {
        if (offsets[i] < previous || offsets[i] > size)
            die("SMPI_PARTIAL_SHARED_MALLOC: offsets[%zu] is %zu, but offsets must increase and "
                "stay within the size, %zu",
                i, offsets[i], size);
        previous = offsets[i];
    }
}

EXPORTED void *smpi_shared_malloc_partial(size_t size, const size_t *offsets, int count)
{
    struct process *self = enter("SMPI_PARTIAL_SHARED_MALLOC");

    check_offsets(size, offsets, count);
    if (settings.folding == FOLDING_OFF)
        return leave_with(self, allocate(size, 1), size);
    if (count == 1 && offsets[0] == 0 && offsets[1] == size)
        return leave_with(self, fold_allocate(size), size);
    return leave_with(self, fold_allocate_partly(size, offsets, count), size);
}

EXPORTED void smpi_shared_free(void *block)
{
    struct process *self = enter("SMPI_SHARED_FREE");

    if (!fold_release(block))
        free(block);
    burst_resume(self);
}

static struct shared_call *find_call(const char *function, const char *key)
{
    char *name = format_text("%s %s", function, key);
    void **slot = map_slot_text(&calls, name);

    free(name);
    if (!*slot)
        *slot = allocate_zeroed(1, sizeof(struct shared_call));
    return *slot;
}

static void wait_for_result(struct process *self, struct shared_call *call)
{
    struct waiter waiter = {thread_itself(&self->thread), call->waiters};

    call->waiters = &waiter;
    while (!call->is_known)
        thread_suspend(&self->thread);
    /* It is so already, but GCC cannot tell that nothing points to this frame. */
    call->waiters = NULL;
}

/* The first caller may be suspended inside the function, which must still run only once. */
EXPORTED int smpi_shared_known_call(const char *function, const char *key)
{
    struct process *self = enter("SMPI_SHARED_CALL");
    struct shared_call *call = find_call(function, key);

    if (!call->caller)
        call->caller = self;
    if (self && self != call->caller && !call->is_known)
        wait_for_result(self, call);
    burst_resume(self);
    return call->is_known;
}

EXPORTED void *smpi_shared_get_call(const char *function, const char *key)
{
    return find_call(function, key)->result;
}

EXPORTED void *smpi_shared_set_call(const char *function, const char *key, void *result)
{
    struct process *self = enter("SMPI_SHARED_CALL");
    struct shared_call *call = find_call(function, key);

    call->result = result;
    call->is_known = true;
    for (; call->waiters; call->waiters = call->waiters->next)
        thread_resume(call->waiters->thread);
    burst_resume(self);
    return result;
}
