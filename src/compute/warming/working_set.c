#include "compute/warming/working_set.h"

#include "base/memory.h"
#include "base/word_map.h"
#include "compute/decoder.h"
#include "compute/preview/guard.h"
#include "compute/preview/preview.h"

#include <math.h>

static const double PREVIEWED_A_SECOND = 200e6;

static struct word_map is_listed;

/* In the order of their first use. */
static struct {
    uintptr_t *items;
    size_t count, capacity;
} lines;

bool working_set_works(void)
{
    return previews_start();
}

void working_set_clear(void)
{
    word_map_destroy(&is_listed);
    lines.count = 0;
}

static void add_line(uintptr_t address)
{
    void **slot = word_map_slot(&is_listed, address | 1);

    if (*slot)
        return;
    *slot = &lines;
    lines.items = make_room(lines.items, lines.count, &lines.capacity, sizeof *lines.items);
    lines.items[lines.count++] = address;
}

static __attribute__((noinline)) bool add_from(const ucontext_t *saved, double most_seconds)
{
    /* No vector register outlasts a call, and getcontext() has its own layout for the modes. */
    struct _libc_fpstate vectors = {.cwd = saved->uc_mcontext.fpregs->cwd,
                                    .mxcsr = saved->uc_mcontext.fpregs->mxcsr};
    ucontext_t context = *saved;

    context.uc_mcontext.fpregs = &vectors;

    const struct preview preview = preview_run(
        &context, (uint32_t)fmin(fmax(most_seconds, 0) * PREVIEWED_A_SECOND, LONGEST_PREVIEW));
    for (size_t i = 0; i < preview.line_count; i++)
        add_line(preview.lines[i].address);
    return !preview.could_go_on;
}

enum listing working_set_add_burst(double most_seconds)
{
    static volatile bool is_previewing;
    static ucontext_t context;

    getcontext(&context);
    if (is_previewing)
        return LISTING_IS_PREVIEWED;
    is_previewing = true;

    bool is_whole = add_from(&context, most_seconds);
    is_previewing = false;
    return is_whole ? LISTING_WHOLE : LISTING_CUT_SHORT;
}

size_t working_set_bytes(void)
{
    return lines.count * CACHE_LINE;
}

const uintptr_t *working_set_lines(void)
{
    return lines.items;
}

static UNSANITIZED void load_lines(void)
{
    for (size_t i = 0; i < lines.count; i++)
        (void)*(const volatile char *)lines.items[i];
}

/* Some may have been freed since. */
static void drop_unreadable(void)
{
    static char readable;
    static char unreadable;
    struct word_map state_of_page = {0};
    size_t kept = 0;

    for (size_t i = 0; i < lines.count; i++) {
        void **state = word_map_slot(&state_of_page, lines.items[i] / SMALL_PAGE + 1);

        if (!*state)
            *state = decoder_may_read(lines.items[i]) ? &readable : &unreadable;
        if (*state == &readable)
            lines.items[kept++] = lines.items[i];
    }
    lines.count = kept;
    word_map_destroy(&state_of_page);
}

/* Prefetches would be safe, but a core drops most of them. */
void working_set_fetch(void)
{
    /* A cache takes lines that are used once for a stream, and soon drops them. */
    const int passes = 3;

    drop_unreadable();
    guard_begin();
    for (int pass = 0; pass < passes; pass++)
        load_lines();
    guard_end();
}
