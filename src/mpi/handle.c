#include "mpi/handle.h"

#include "base/memory.h"
#include "base/message.h"
#include "mpi/observers.h"

#include <limits.h>

struct handle_slot *handle_slots;

static uint32_t first_free;
static uint32_t first_unused = FIRST_CREATED_HANDLE;

void handles_start(void)
{
    handle_slots = reserve_zeroed(MOST_HANDLES, sizeof *handle_slots);
}

void *handle_create(enum handle_kind kind, void *object)
{
    struct handle_slot *slot = &handle_slots[first_free];

    if (first_free) {
        first_free = slot->next_free;
    } else {
        if (first_unused == MOST_HANDLES)
            die("out of handles: the ranks hold %d MPI objects at once. Complete or free requests "
                "sooner, or use fewer ranks (-np)",
                MOST_HANDLES);
        slot = &handle_slots[first_unused];
        slot->handle = first_unused++;
    }
    slot->kind = kind;
    slot->object = object;

    void *handle = (void *)(uintptr_t)slot->handle;
    OBSERVE(handle_given(handle));
    return handle;
}

void handle_destroy(const void *handle)
{
    uint32_t index = (uintptr_t)handle % MOST_HANDLES;
    struct handle_slot *slot = &handle_slots[index];

    OBSERVE(handle_settled(handle));
    slot->kind = HANDLE_FREE;
    slot->handle = (slot->handle + MOST_HANDLES) & INT_MAX;
    slot->next_free = first_free;
    first_free = index;
}
