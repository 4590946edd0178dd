#include "compute/warming/holdings.h"

#include "compute/pace/stopwatch.h"
#include "compute/warming/blocks.h"
#include "compute/warming/extents.h"
#include "process/image/real.h"
#include "process/life.h"
#include "process/safe_loads.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>

enum {
    /* A smaller block shares its pages, and is not missed when it is freed. */
    LEAST_REMOVED = 16 << 10,
    /* Of addresses, most of which may never be used. */
    MOST_SPANNED = 64 << 20,
    /* Each costs the program a few nanoseconds, which are measured. */
    MOST_CALLS_FOLLOWED = 1 << 15,
    PAGES_AT_ONCE = 256,
    MOST_RUNS = 192
};

struct holdings {
    bool is_lost;
    unsigned calls;
    size_t least_bytes; /* as they were last counted, less what has been freed since */
    struct extents heap;
    struct blocks blocks;
    /* Unless it is 0, only the parts count that this lesson has shown to be used. */
    unsigned lesson;
    uint64_t used_globals;
};

/* What one rank has used in a turn of its loop. */
static struct {
    unsigned number; /* 0 before the first */
    struct blocks blocks;
    struct block globals;
} lesson;

bool holdings_are_kept;

static _Atomic double fetch_rate = 10e9;

/* NULL if there is no memory. Not allocate(), which would come back here. */
static struct holdings *holdings_of(struct process *self)
{
    if (UNLIKELY(!self->holdings))
        self->holdings = REAL(calloc)(1, sizeof *self->holdings);
    return self->holdings;
}

/* NULL unless the caller is a rank's program, and its calls are still followed. */
static struct holdings *follow_call(void)
{
    struct process *self = lane_away ? lane_away->image->resident : process_running();
    struct holdings *holdings = self && (lane_away || self->in_program) ? holdings_of(self) : NULL;

    if (!holdings || holdings->is_lost)
        return NULL;
    holdings->is_lost = ++holdings->calls > MOST_CALLS_FOLLOWED;
    return holdings;
}

static struct range pages_around(uintptr_t start, size_t size)
{
    return (struct range){start - start % SMALL_PAGE, roundup(start + size, SMALL_PAGE)};
}

void holdings_add(void *block, size_t size)
{
    struct holdings *holdings = block ? follow_call() : NULL;

    if (!holdings)
        return;
    holdings->is_lost |= !extents_add(&holdings->heap, pages_around((uintptr_t)block, size));
    if (size >= LEAST_REMOVED)
        blocks_add(&holdings->blocks, (struct range){(uintptr_t)block, (uintptr_t)block + size});
}

void holdings_remove(void *block)
{
    struct holdings *holdings = block ? follow_call() : NULL;
    size_t size = holdings ? REAL(malloc_usable_size)(block) : 0;
    uintptr_t start = (uintptr_t)block;

    if (size < LEAST_REMOVED)
        return;

    struct range within = {roundup(start, SMALL_PAGE), (start + size) / SMALL_PAGE * SMALL_PAGE};
    holdings->is_lost |= !extents_cut(&holdings->heap, within);
    blocks_remove(&holdings->blocks, start);
    holdings->least_bytes -= MIN(holdings->least_bytes, size);
}

bool holdings_may_fit(const struct process *self, double bytes)
{
    const struct holdings *holdings = self->holdings;

    if (!holdings)
        return true;
    return (double)holdings->least_bytes <= bytes &&
           (holdings->lesson > 0 || (!holdings->is_lost && holdings->heap.bytes <= MOST_SPANNED));
}

double holdings_fetch_rate(void)
{
    return fetch_rate;
}

/* A few pages would show only the cost of the system calls. */
static void note_fetch(size_t bytes, double seconds)
{
    const size_t least_telling = 64 << 10;
    const double weight_of_latest = 0.125;
    double rate = fetch_rate;

    if (bytes >= least_telling && seconds > 0)
        fetch_rate = rate + weight_of_latest * ((double)bytes / seconds - rate);
}

size_t holdings_bytes(const struct process *self)
{
    return self->holdings ? self->holdings->least_bytes : 0;
}

/* Pages in use. To read another would spare the program a fault, or cost it one. */
struct resident {
    size_t bytes, count;
    struct range runs[MOST_RUNS];
};

static void add_page(struct resident *resident, uintptr_t page)
{
    resident->bytes += SMALL_PAGE;
    if (resident->count > 0 && resident->runs[resident->count - 1].end == page)
        resident->runs[resident->count - 1].end += SMALL_PAGE;
    else if (resident->count < MOST_RUNS)
        resident->runs[resident->count++] = (struct range){page, page + SMALL_PAGE};
}

static void survey_range(struct resident *resident, struct range range)
{
    unsigned char flags[PAGES_AT_ONCE];

    for (uintptr_t at = range.start; at < range.end; at += sizeof flags * SMALL_PAGE) {
        size_t count = MIN(sizeof flags, (range.end - at) / SMALL_PAGE);

        if (mincore((void *)at, count * SMALL_PAGE, flags) != 0)
            continue;
        for (size_t page = 0; page < count; page++)
            if (flags[page] & 1)
                add_page(resident, at + page * SMALL_PAGE);
    }
}

/* The program's own largest, since those of its libraries are many, and hardly used. */
static struct range globals_of(const struct image *image)
{
    struct range program = objects_program(&image->objects)->extent;
    struct segment largest = {0};

    for (size_t i = 0; i < image->data.count; i++) {
        const struct segment *each = &image->data.items[i];

        if (range_holds(program, each->start) && each->size > largest.size)
            largest = *each;
    }
    return pages_around(largest.start, MIN(largest.size, MOST_SPANNED));
}

static struct range frames_of(const struct process *self)
{
    const struct stack *stack = &self->thread.context.stack;
    size_t level = MIN(process_stack_level(self), stack->size);

    return pages_around((uintptr_t)stack->bottom + level, stack->size - level);
}

void holdings_learn(const struct process *self, const uintptr_t *lines, size_t count)
{
    const double least_share_held = 0.8;
    struct blocks blocks = self->holdings ? self->holdings->blocks : (struct blocks){0};
    struct block globals = {.range = globals_of(self->image)};
    size_t held = 0;

    blocks_copy_uses(&blocks, &(struct blocks){0});
    for (size_t i = 0; i < count; i++)
        held += blocks_note_use(&blocks, lines[i]) || block_note_use(&globals, lines[i]);
    if ((double)held > least_share_held * (double)count)
        lesson = (__typeof__(lesson)){lesson.number + 1, blocks, globals};
}

void holdings_narrow(const struct process *self, double most_bytes)
{
    struct holdings *holdings = self->holdings;

    if (lesson.number == 0 || !holdings || holdings->lesson == lesson.number ||
        (holdings->lesson == 0 && holdings_may_fit(self, most_bytes)))
        return;
    blocks_copy_uses(&holdings->blocks, &lesson.blocks);
    holdings->used_globals = lesson.globals.used_parts;
    holdings->lesson = lesson.number;
    holdings->least_bytes = 0;
}

static void survey_used(struct resident *resident, const struct block *block)
{
    int part = 0;

    for (struct range run = block_next_used(block, &part); run.end > run.start;
         run = block_next_used(block, &part))
        survey_range(resident, pages_around(run.start, MIN(run.end - run.start, MOST_SPANNED)));
}

static void survey(const struct process *self, struct resident *resident)
{
    const struct holdings *holdings = self->holdings;
    int own_errno = errno;

    resident->bytes = resident->count = 0;
    if (holdings->lesson > 0) {
        survey_used(resident, &(struct block){globals_of(self->image), 0, holdings->used_globals});
        for (unsigned i = 0; i < holdings->blocks.count; i++)
            survey_used(resident, &holdings->blocks.items[i]);
    } else {
        survey_range(resident, globals_of(self->image));
        for (size_t i = 0; i < holdings->heap.count; i++)
            survey_range(resident, holdings->heap.items[i]);
    }
    survey_range(resident, frames_of(self));
    errno = own_errno;
}

static void load(const struct resident *resident)
{
    for (const struct range *run = resident->runs; run < resident->runs + resident->count; run++)
        for (uintptr_t page = run->start; page < run->end; page += SMALL_PAGE)
            safe_load_lines(page, SMALL_PAGE);
}

bool holdings_fetch(struct process *self, double most_bytes)
{
    double start = stopwatch_wall_time();
    struct resident resident;

    if (!holdings_of(self) || !holdings_may_fit(self, most_bytes))
        return false;
    survey(self, &resident);
    self->holdings->least_bytes = resident.bytes;
    if (!holdings_may_fit(self, most_bytes))
        return false;
    /* A cache takes lines that are used once for a stream, and soon drops them. */
    load(&resident);
    load(&resident);
    note_fetch(resident.bytes, stopwatch_wall_time() - start);
    return true;
}
