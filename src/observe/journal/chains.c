#include "observe/journal/chains.h"

#include "base/memory.h"
#include "base/word_map.h"
#include "debug/backtrace.h"
#include "debug/python.h"
#include "debug/stack.h"
#include "process/image/addresses.h"
#include "process/life.h"

enum {
    /* Recursion can make chains without end. Later ones are known by their sites alone. */
    MOST_CHAINS = 4096,
    MOST_SHORTCUTS_OF_KEY = 32,
    ADDRESS_BITS = 47
};

/* Where a chain's return addresses lie. To compare them is ten times faster than to unwind. */
struct shortcut {
    struct shortcut *next;
    const char *name;
    struct call_chain *chain;
    size_t heights[]; /* in bytes above call_chain_here(), one for each frame */
};

static struct map chain_of_stack, chain_of_site;
static struct word_map shortcuts_of_key; /* made of the site and the depth of the stack */

void chains_start(void)
{
    stack_taking_start();
}

static struct call_chain *make_chain(struct site *site, const uintptr_t *frames, size_t depth)
{
    struct call_chain *chain = allocate(1, sizeof *chain + depth * sizeof *frames);

    *chain = (struct call_chain){.site = site, .depth = depth};
    memcpy(chain->frames, frames, depth * sizeof *frames);
    return chain;
}

static struct call_chain *chain_without_callers(struct site *site)
{
    void **slot = map_slot(&chain_of_site, &site, sizeof(struct site *));

    if (!*slot)
        *slot = make_chain(site, &site->address, 1);
    return *slot;
}

/*
 * Our frames lie on both sides of the program's, and among them where it goes through OpenMP or a
 * callback. A replayed trace has none but ours.
 */
static size_t programs_frames(void *const *stack, int height, uintptr_t *frames)
{
    size_t count = 0;
    size_t depth = 0;

    for (int i = 0; i < height; i++) {
        if (objects_is_ours(stack[i]))
            depth = count;
        else
            frames[count++] = (uintptr_t)stack[i] - 1;
    }
    return height == DEEPEST_CHAIN && count > depth ? 1 : depth;
}

/* For a call from Python, the interpreter's frames take the place of the machine's. */
static int take_stack(void **stack, uintptr_t address)
{
    uintptr_t places[DEEPEST_CHAIN - 1];
    size_t depth = python_locate(address) ? python_stack(places, LENGTH_OF(places)) : 0;

    if (depth == 0) {
        int height = stack_take(stack, DEEPEST_CHAIN);

        for (int i = 0; i < height; i++)
            stack[i] = (void *)address_in_original(stack[i]);
        return height;
    }
    for (size_t i = 0; i < depth; i++)
        stack[i] = (void *)(places[i] + 1);
    stack[depth] = &sites; /* something of ours ends the program's frames */
    return (int)depth + 1;
}

static COLD struct call_chain *unwind(const char *name, uintptr_t address)
{
    static void *key[1 + DEEPEST_CHAIN] = {0};
    static uintptr_t frames[DEEPEST_CHAIN];
    int height = take_stack(key + 1, address);
    size_t length = (1 + height) * sizeof *key;

    key[0] = (void *)name;
    struct call_chain *chain = map_get(&chain_of_stack, key, length);
    if (chain)
        return chain;

    size_t depth = programs_frames(key + 1, height, frames);
    if (objects_is_ours((const void *)address))
        address = depth > 0 ? frames[0] : 0;
    struct site *site = site_at(name, address);
    if (height == 0 || chain_of_stack.count == MOST_CHAINS)
        return chain_without_callers(site);
    chain = depth > 1 ? make_chain(site, frames, depth) : chain_without_callers(site);
    *map_slot(&chain_of_stack, key, length) = chain;
    return chain;
}

/* The marks may fall on the padding that AddressSanitizer puts between variables. */
UNSANITIZED static bool leads_here(const struct process *self, const struct shortcut *shortcut,
                                   const char *frame, size_t room)
{
    const struct call_chain *chain = shortcut->chain;

    for (size_t i = 0; i < chain->depth; i++) {
        size_t height = shortcut->heights[i];

        if (height >= room ||
            process_site(self, *(void *const *)(frame + height)) != chain->frames[i])
            return false;
    }
    return true;
}

static COLD void add_shortcut(const char *name, uint64_t key, struct call_chain *chain,
                              const char *frame)
{
    static const uintptr_t *slots[DEEPEST_CHAIN];
    static size_t attempts;

    /* A chain that lacks its callers gets none, as it would match every other from its site. */
    if (attempts++ >= MOST_CHAINS || backtrace_find_returns(slots, DEEPEST_CHAIN) != chain->depth)
        return;

    struct shortcut *shortcut = allocate(1, sizeof *shortcut + chain->depth * sizeof(size_t));
    void **first = word_map_slot(&shortcuts_of_key, key);

    *shortcut = (struct shortcut){*first, name, chain};
    for (size_t i = 0; i < chain->depth; i++)
        shortcut->heights[i] = (size_t)((const char *)slots[i] - frame);
    *first = shortcut;
}

struct call_chain *call_chain_here(const char *name, uintptr_t address)
{
    const struct process *self = process_running();

    if (!address)
        return chain_without_callers(site_at(name, 0));
    if (!self || !process_is_on_own_stack(self))
        return unwind(name, address);

    const struct stack *stack = &self->thread.context.stack;
    const char *frame = __builtin_frame_address(0);
    size_t room = (size_t)(stack->bottom + stack->size - frame);
    uint64_t key = address + ((uint64_t)room << ADDRESS_BITS);
    int tried = 0;
    for (const struct shortcut *each = word_map_get(&shortcuts_of_key, key); each;
         each = each->next, tried++)
        if (each->name == name && leads_here(self, each, frame, room))
            return each->chain;

    struct call_chain *chain = unwind(name, address);
    if (tried < MOST_SHORTCUTS_OF_KEY && !python_locate(address))
        add_shortcut(name, key, chain, frame);
    return chain;
}
