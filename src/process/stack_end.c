#include "process/stack_end.h"

#include "base/memory.h"
#include "process/image/relocations.h"
#include "process/libc_state.h"

extern void *__libc_stack_end;

/* The loader's own stays as it is, for the C library and the sanitizers. */
static void lead_to_own(void *context, const struct relocation *use)
{
    struct image *image = context;

    if (*use->slot != (uintptr_t)&__libc_stack_end)
        return;

    void **own = &image->stack_end;
    object_patch(use->object, use->slot, &own, sizeof own);
    image->stack_end = __libc_stack_end;
}

static void swap_stack_ends(struct libc_state *leaving, const struct libc_state *entering)
{
    (void)leaving;
    if (entering->stack_end.variable)
        *entering->stack_end.variable = entering->stack_end.value;
}

void stack_end_give(struct process *self)
{
    struct image *image = self->image;
    const struct stack *stack = &self->thread.context.stack;
    const struct object_list *objects = &image->objects.private;

    /* Without RELRO, each process has its own slots. */
    for (size_t i = 0; (self == image->first || image->stack_end) && i < objects->count; i++)
        relocations_visit(objects->items[i], RELOCATION_ADDRESS, lead_to_own, image);
    if (!image->stack_end)
        return;
    /* R looks for its mapping in /proc/self/maps. Any advice parts that from the other stacks. */
    madvise(stack->bottom, stack->size, MADV_RANDOM);
    image->stack_end = stack->bottom + stack->size - sizeof(void *);
    libc_state_of(self)->stack_end = (struct stack_end){&image->stack_end, image->stack_end};
    libc_state_on_swap(swap_stack_ends);
}
