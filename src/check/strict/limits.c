#include "check/strict/limits.h"

#include "check/strict/findings.h"
#include "check/strict/per_rank.h"
#include "mpi/comm/caching.h"
#include "mpi/core/handle.h"
#include "mpi/core/observers.h"

enum {
    PORTABLE_CONTEXTS = 2046 /* MPICH's, beside the predefined communicators */
};

static struct per_rank context_counts;

/* That of its owner, or NULL if the handle takes no context. */
static int *count_for(const void *handle)
{
    const struct handle_slot *slot = &handle_slots[(uintptr_t)handle % MOST_HANDLES];

    if (slot->kind != HANDLE_COMM && slot->kind != HANDLE_WIN && slot->kind != HANDLE_FILE)
        return NULL;
    return per_rank_at(&context_counts, rank_at(slot->owner), sizeof(int));
}

static void count_in(const void *handle)
{
    const struct rank *self = (struct rank *)process_current;
    int *count = count_for(handle);

    if (!count || ++*count <= PORTABLE_CONTEXTS || !self || !self->caller->call)
        return;

    const struct deed deed = deed_of(self);
    finding_stop(CHECK_LIMITS, &deed, NULL,
                 "too many communicators: the rank has %d at once, with its windows and files, and "
                 "MPICH allows %d",
                 *count, PORTABLE_CONTEXTS);
}

static void count_out(const void *handle)
{
    int *count = count_for(handle);

    if (count)
        --*count;
}

void limits_watch(void)
{
    static struct observer observer = {.handle_given = count_in, .handle_settled = count_out};

    if (!checks_for(CHECK_LIMITS))
        return;
    announced_largest_tag = (int)settings.checked_largest_tag;
    observers_add(&observer);
}

void limits_check_tag(struct rank *self, int tag)
{
    if (tag <= announced_largest_tag || !checks_for(CHECK_LIMITS))
        return;

    const struct deed deed = deed_of(self);
    finding_stop(CHECK_LIMITS, &deed, NULL,
                 "tag too large: it is %d, but some MPIs allow only %d (orrery/check-largest-tag), "
                 "and the standard promises 32767",
                 tag, announced_largest_tag);
}
