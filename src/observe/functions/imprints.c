#include "observe/functions/imprints.h"

#include "base/memory.h"
#include "base/word_map.h"
#include "debug/backtrace.h"

enum {
    /* Recursion and arrays of variable length make stacks without end. */
    MOST_LAYOUTS = 1 << 13
};

/* Where a stack has those registers. To read them is a hundred times faster than to unwind. */
struct stack_layout {
    const struct call_chain *chain;
    struct stack_layout *next; /* that ends at the same address */
    size_t depth;
    const uintptr_t *slots[][KEPT_REGISTERS];
};

static struct word_map layouts_of_address;

static COLD struct stack_layout *find_layout(const struct call_chain *chain, uintptr_t end)
{
    static size_t count;

    if (count++ >= MOST_LAYOUTS)
        return NULL;

    struct stack_layout *layout =
        allocate(1, sizeof *layout + (chain->depth + 1) * sizeof *layout->slots);
    void **first = word_map_slot(&layouts_of_address, end);

    *layout = (struct stack_layout){.chain = chain, .next = *first};
    /* It takes room for one more to see our last frame. */
    if (backtrace_find_kept(layout->slots, chain->depth + 1) == chain->depth)
        layout->depth = chain->depth;
    return *first = layout;
}

/* The slots may fall on the padding that AddressSanitizer puts between variables. */
UNSANITIZED static __attribute__((noinline)) size_t read_stack(const struct call_chain *chain,
                                                               uint64_t *digests)
{
    uintptr_t end = (uintptr_t)__builtin_frame_address(0);
    const struct stack_layout *layout = word_map_get(&layouts_of_address, end);

    while (layout && layout->chain != chain)
        layout = layout->next;
    if (!layout && !(layout = find_layout(chain, end)))
        return 0;
    for (size_t frame = 0; frame < layout->depth; frame++) {
        digests[frame] = 0;
        for (size_t i = 0; i < KEPT_REGISTERS; i++)
            digests[frame] += hash_word(*layout->slots[frame][i] + hash_word(i));
    }
    return layout->depth;
}

void imprint_take(struct imprint *imprint, const struct call_chain *chain)
{
    __builtin_unwind_init(); /* puts them all on the stack */
    imprint->depth = read_stack(chain, imprint->digests);
}

size_t imprints_agree(const struct imprint *then, const struct imprint *now, size_t most)
{
    for (size_t level = 0; level < most; level++)
        if (then->digests[then->depth - 1 - level] != now->digests[now->depth - 1 - level])
            return level;
    return most;
}
