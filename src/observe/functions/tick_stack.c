#include "observe/functions/tick_stack.h"

#include "process/image/addresses.h"
#include "process/safe_calls.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

struct unwinding {
    unwinder *unwind;
    void *stack[MOST_TICK_FRAMES];
};

/* Workers ask too, and must look at no image but their own. */
static bool is_ours(const struct image *image, const void *address)
{
    const struct objects *objects = &image->objects;
    const struct object *object = image_object_at(image, address);

    return object && (object == objects->ours || object == objects->our_fortran ||
                      object == objects->our_translator);
}

static bool is_private(const struct image *image, const void *address)
{
    const struct object *object = image_object_at(image, address);

    return object && object->is_private;
}

/* Returns the place of the handler's way back, under which the interrupted code lies. */
static int skip_handler(const struct image *image, void *const *stack, int height)
{
    int top = 0;

    while (top < height && !is_ours(image, stack[top]))
        top++;
    while (top < height && is_ours(image, stack[top]))
        top++;
    /* A signal that was due at the same tick has left its handler's start, and the same way back.
     */
    while (top + 2 < height && stack[top + 2] == stack[top])
        top += 2;
    return top;
}

/* Leaves out what starts a rank. A stack that has been cut short may have none of the program. */
static int height_of_program(const struct image *image, void *const *stack, int top, int height)
{
    for (int end = height; end > top; end--)
        if (is_private(image, stack[end - 1]))
            return end;
    return height;
}

static void call_unwinder(void *context)
{
    struct unwinding *unwinding = context;

    unwinding->unwind(unwinding->stack, MOST_TICK_FRAMES);
}

/* Returns whether it has got down to what starts a rank. The frames before a fault still count. */
static bool take(struct tick_stack *taken, const struct image *image, unwinder *unwind)
{
    struct unwinding unwinding = {.unwind = unwind};
    void *const *stack = unwinding.stack;
    int height = 0;

    safe_call(call_unwinder, &unwinding);
    while (height < MOST_TICK_FRAMES && stack[height])
        height++;

    int top = skip_handler(image, stack, height);
    int end = height_of_program(image, stack, top, height);
    taken->depth = 0;
    /* Our own code may have been on its way into the burst, or out of it. */
    for (int i = top + 1; i < end && !is_private(image, stack[i]); i++)
        if (is_ours(image, stack[i]))
            return false;
    for (int i = top + 1; i < end; i++) {
        const struct object *object = image_object_at(image, stack[i]);

        if (object && !is_ours(image, stack[i]))
            taken->frames[taken->depth++] =
                (uintptr_t)stack[i] - object_shift(object) - (i > top + 1);
    }
    while (end < height && !is_ours(image, stack[end]))
        end++;
    return end < height;
}

#ifdef __x86_64__
/* Unwinds as if the tick had come in the call that left its return address there. */
static bool take_from(const uintptr_t *slot, struct tick_stack *taken, const struct image *image,
                      ucontext_t *registers, unwinder *unwind)
{
    greg_t *words = registers->uc_mcontext.gregs;
    greg_t instruction = words[REG_RIP];
    greg_t stack_pointer = words[REG_RSP];

    words[REG_RIP] = (greg_t)*slot - 1;
    words[REG_RSP] = (greg_t)(slot + 1);

    bool is_whole = take(taken, image, unwind);
    words[REG_RIP] = instruction;
    words[REG_RSP] = stack_pointer;
    return is_whole;
}

/*
 * Code in assembly, such as a kernel of BLAS, may not describe its frame. Its caller is then the
 * first address of the same library on the stack from which an unwinder gets to the bottom.
 */
UNSANITIZED static void search_for_callers(struct tick_stack *taken, const struct process *self,
                                           ucontext_t *registers, unwinder *unwind)
{
    enum {
        CALL_ALIGNMENT = 16,
        LARGEST_FRAME = 128 << 10,
        MOST_TRIES = 8
    };
    const struct stack *stack = &self->thread.context.stack;
    const greg_t *words = registers->uc_mcontext.gregs;
    const struct object *object = image_object_at(self->image, (const void *)words[REG_RIP]);
    uintptr_t start = (uintptr_t)words[REG_RSP];
    uintptr_t end = MIN(start + LARGEST_FRAME, (uintptr_t)stack->bottom + stack->size);
    struct tick_stack callers;
    int tries = 0;

    if (!object || start < (uintptr_t)stack->bottom)
        return;
    for (uintptr_t at = roundup(start + 1, CALL_ALIGNMENT) - sizeof at;
         at < end && tries < MOST_TRIES; at += CALL_ALIGNMENT) {
        const uintptr_t *slot = (const uintptr_t *)at;

        if (!range_holds(object->extent, *slot) || !(object_access_at(object, *slot) & PROT_EXEC))
            continue;
        tries++;
        if (take_from(slot, &callers, self->image, registers, unwind)) {
            taken->depth = MIN(1 + callers.depth, MOST_TICK_FRAMES);
            memcpy(taken->frames + 1, callers.frames, (taken->depth - 1) * sizeof *taken->frames);
            return;
        }
    }
}
#endif

void tick_stack_take(struct tick_stack *taken, const struct process *self, ucontext_t *registers,
                     unwinder *unwind)
{
    if (take(taken, self->image, unwind) || taken->depth != 1)
        return;
#ifdef __x86_64__
    search_for_callers(taken, self, registers, unwind);
#else
    (void)registers;
#endif
}
