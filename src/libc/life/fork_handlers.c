#include "libc/stand_in.h"

#include "base/memory.h"
#include "libc/life/fork_handlers.h"
#include "process/image/addresses.h"

typedef void handler(void);

int __register_atfork(handler *prepare, handler *parent, handler *child, void *object);

enum moment {
    BEFORE,
    IN_PARENT,
    IN_CHILD,
    MOMENTS
};

struct fork_handlers {
    struct fork_handler {
        handler *at[MOMENTS];
        const void *object;
    } * items;
    size_t count, capacity;
};

_Thread_local bool fork_handlers_are_skipped;

static void run(enum moment moment)
{
    const struct fork_handlers *handlers = libc_state_of_globals()->fork_handlers;
    size_t count = handlers && !fork_handlers_are_skipped ? handlers->count : 0;

    for (size_t i = 0; i < count; i++) {
        handler *function = handlers->items[moment == BEFORE ? count - 1 - i : i].at[moment];
        if (function)
            function();
    }
}

static void run_before(void)
{
    run(BEFORE);
}

static void run_in_parent(void)
{
    run(IN_PARENT);
}

static void run_in_child(void)
{
    run(IN_CHILD);
}

/* What pthread_atfork() calls. An executable that is not position-independent gives no object. */
EXPORTED int __register_atfork(handler *prepare, handler *parent, handler *child, void *object)
{
    static bool is_registered;
    handler *any = prepare ? prepare : parent;

    if (!objects_keep_private(object ? object : (const void *)(any ? any : child)))
        return REAL(__register_atfork)(prepare, parent, child, object);
    /* As late as can be: those of an allocator must lock it after the ranks' have run. */
    if (!is_registered && REAL(__register_atfork)(run_before, run_in_parent, run_in_child, NULL))
        return ENOMEM;
    is_registered = true;

    struct fork_handlers **own = &libc_state_of_globals()->fork_handlers;
    if (!*own)
        *own = allocate_zeroed(1, sizeof **own);

    struct fork_handlers *handlers = *own;
    handlers->items =
        make_room(handlers->items, handlers->count, &handlers->capacity, sizeof *handlers->items);
    handlers->items[handlers->count++] = (struct fork_handler){{prepare, parent, child}, object};
    return 0;
}

void fork_handlers_remove(const void *object)
{
    struct fork_handlers *handlers = libc_state_of_globals()->fork_handlers;

    for (size_t i = 0; handlers && i < handlers->count; i++)
        if (handlers->items[i].object == object)
            handlers->items[i] = (struct fork_handler){0};
}
