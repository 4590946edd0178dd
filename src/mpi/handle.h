/*
 * The handles of objects that a program creates. A handle is a table index and a generation, so
 * it fits an int, and a freed or invented one is recognised without being followed.
 */
#ifndef ORRERY_MPI_HANDLE_H
#define ORRERY_MPI_HANDLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum handle_kind {
    HANDLE_FREE,
    HANDLE_COMM,
    HANDLE_DATATYPE,
    HANDLE_ERRHANDLER,
    HANDLE_FILE,
    HANDLE_GROUP,
    HANDLE_INFO,
    HANDLE_KEYVAL,
    HANDLE_MESSAGE,
    HANDLE_OP,
    HANDLE_REQUEST,
    HANDLE_SESSION,
    HANDLE_TOOL_VARIABLE,
    HANDLE_TOOL_SESSION,
    HANDLE_WIN,
};

enum {
    FIRST_CREATED_HANDLE = 4096, /* the ABI reserves those below */
    HANDLE_INDEX_BITS = 26,
    MOST_HANDLES = 1 << HANDLE_INDEX_BITS,
};

struct handle_slot {
    union {
        void *object;
        uint32_t next_free;
    };
    uint32_t handle;
    enum handle_kind kind;
};

extern struct handle_slot *handle_slots;

void handles_start(void);

/* The result converts to any of MPI's handle types. */
void *handle_create(enum handle_kind kind, void *object);
void handle_destroy(const void *handle);

static inline bool handle_is_predefined(const void *handle)
{
    return (uintptr_t)handle < FIRST_CREATED_HANDLE;
}

/* NULL unless this is a live, created handle of that kind. */
static inline void *handle_object(const void *handle, enum handle_kind kind)
{
    const struct handle_slot *slot = &handle_slots[(uintptr_t)handle % MOST_HANDLES];

    return slot->handle == (uintptr_t)handle && slot->kind == kind ? slot->object : NULL;
}

#endif
