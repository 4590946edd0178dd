#include "mpi/core/handle.h"

#include "base/memory.h"
#include "base/message.h"
#include "mpi/core/observers.h"
#include "settings/settings.h"

#include <limits.h>

enum {
    /* The table takes no more than this part of a limited address space. */
    LIMIT_DIVISOR = 32
};

_Static_assert(HANDLE_WIN < 1 << (32 - HANDLE_OWNER_BITS), "a slot has room for every kind");

struct handle_slot *handle_slots;
size_t handle_slot_count = MOST_HANDLES;

static uint32_t first_free;
static uint32_t first_unused = FIRST_CREATED_HANDLE;

void handles_start(void)
{
    size_t affordable = address_space_limit() / LIMIT_DIVISOR / sizeof *handle_slots;

    while (handle_slot_count > affordable && handle_slot_count / 2 > FIRST_CREATED_HANDLE)
        handle_slot_count /= 2;
    handle_slots = reserve_zeroed(handle_slot_count, sizeof *handle_slots);
}

/* Ranks that share their globals share the handles in them, which suits objects like these. */
static bool is_alike_for_all(enum handle_kind kind)
{
    return kind == HANDLE_DATATYPE || kind == HANDLE_OP || kind == HANDLE_GROUP ||
           kind == HANDLE_INFO || kind == HANDLE_ERRHANDLER || kind == HANDLE_KEYVAL;
}

void *handle_create(enum handle_kind kind, void *object)
{
    struct handle_slot *slot = &handle_slots[first_free];

    if (first_free) {
        first_free = slot->next_free;
    } else {
        if (first_unused == handle_slot_count)
            die("out of handles: the ranks hold %zu MPI objects at once. Complete or free requests "
                "sooner, %sor use fewer ranks (-np)",
                handle_slot_count, handle_slot_count < MOST_HANDLES ? "raise ulimit -v, " : "");
        slot = &handle_slots[first_unused];
        slot->handle = first_unused++;
    }

    bool is_shared = !settings.privatize && is_alike_for_all(kind);
    /* As a whole: to change some of its bits would wait for handle_destroy()'s store. */
    *slot =
        (struct handle_slot){.object = object,
                             .handle = slot->handle,
                             .kind = kind,
                             .owner = is_shared ? HANDLE_OF_EVERYONE : process_resident()->index};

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

void handle_share(const void *handle)
{
    handle_slot(handle)->owner = HANDLE_OF_EVERYONE;
}

int handle_other_owner(const void *handle)
{
    const struct handle_slot *slot = handle_slot(handle);
    bool is_live = slot->handle == (uintptr_t)handle && slot->kind != HANDLE_FREE;

    return is_live && !handle_slot_is_own(slot) ? slot->owner : -1;
}
