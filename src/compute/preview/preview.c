#include "compute/preview/preview.h"

#include "base/memory.h"
#include "base/valgrind.h"
#include "compute/preview/execution.h"
#include "compute/preview/guard.h"

#include <string.h>
#include <sys/param.h>

enum {
    MOST_LINES = 1 << 17,
    /* In instructions. Registers may repeat for a while, so a search passes several landmarks. */
    LANDMARK_SPACING = 256,
    SEARCH_LENGTH = 4 * LANDMARK_SPACING,
    SEARCH_INTERVAL = 64 * LANDMARK_SPACING,
    RED_ZONE = 128,
    LANDMARK_SLOTS = 2 * LONGEST_PREVIEW / LANDMARK_SPACING
};

/* The first date at which the registers were in a state. */
struct landmark {
    uint64_t digest; /* 0 in a free slot */
    uint32_t date;
};

static struct execution ahead, search;
static struct landmark *landmarks;

/* The digests of the states that the code is about to go through. */
static struct {
    uint64_t digests[SEARCH_LENGTH];
    size_t count;
} trail;

static struct {
    struct processor processor;
    struct snapshot stack;
} remembered;

static bool prepare(void)
{
    if (RUNNING_ON_VALGRIND || !decoder_may_read((uintptr_t) & (char){0}) || !decoded_start())
        return false;
    processors_start();
    ahead.memory = overlay_create(MOST_LINES);
    search.memory = overlay_create(SEARCH_LENGTH);
    landmarks = reserve_zeroed(LANDMARK_SLOTS, sizeof *landmarks);
    return true;
}

bool previews_start(void)
{
    static bool has_tried;
    static bool works;

    works = has_tried ? works : prepare();
    has_tried = true;
    return works;
}

/* Its own, or the free slot for it. */
static struct landmark *landmark_for(uint64_t digest)
{
    size_t slot = (digest >> 32) % LANDMARK_SLOTS;

    while (landmarks[slot].digest != 0 && landmarks[slot].digest != digest)
        slot = (slot + 1) % LANDMARK_SLOTS;
    return &landmarks[slot];
}

static uint64_t digest_of(const struct execution *execution)
{
    return processor_digest(&execution->processor, execution->next->address);
}

static void leave_landmark(void)
{
    uint64_t digest = digest_of(&ahead);
    struct landmark *landmark = landmark_for(digest);

    if (landmark->digest == 0)
        *landmark = (struct landmark){digest, ahead.memory.date};
}

static void begin(const struct processor *start, bool has_vectors, const struct snapshot *stack)
{
    decoded_reset(has_vectors);
    memset(landmarks, 0, LANDMARK_SLOTS * sizeof *landmarks);
    execution_begin(&ahead, start, has_vectors);
    ahead.memory.snapshot = stack;
}

static struct preview run_until(uint32_t date)
{
    bool goes_on = execution_goes_on(&ahead);

    while (goes_on && ahead.memory.date < MIN(date, LONGEST_PREVIEW)) {
        leave_landmark();
        goes_on = execution_advance(&ahead, LANDMARK_SPACING);
    }
    return (struct preview){ahead.memory.lines, ahead.memory.line_count, ahead.memory.date,
                            goes_on};
}

static struct preview run_ahead(const struct processor *start, uint32_t date, bool has_vectors)
{
    begin(start, has_vectors, NULL);

    const struct preview preview = run_until(date);
    guard_begin();
    overlay_cool(&ahead.memory);
    guard_end();
    return preview;
}

/* Most loops need no vector to find their addresses. Left out, their data stays where it is. */
static bool has_lacked_vectors(void)
{
    return ahead.next->action == DO_NEEDS_VECTORS || ahead.memory.fault == OVERLAY_LACKS_VALUE;
}

struct preview preview_run(const ucontext_t *context, uint32_t most_instructions)
{
    struct processor start;

    processor_copy_from(&start, context);

    const struct preview preview = run_ahead(&start, most_instructions, false);
    return has_lacked_vectors() ? run_ahead(&start, most_instructions, true) : preview;
}

static void lay_trail(const ucontext_t *context)
{
    struct processor start;

    processor_copy_from(&start, context);
    execution_begin(&search, &start, ahead.has_vectors);
    trail.count = 0;
    do
        trail.digests[trail.count++] = digest_of(&search);
    while (trail.count < SEARCH_LENGTH && execution_advance(&search, 1));
}

/* A state that repeats gives too early a date, and one that does not gives the right one. */
static int64_t date_of_trail(void)
{
    int64_t latest = -1;

    for (size_t i = 0; i < trail.count; i++) {
        const struct landmark *landmark = landmark_for(trail.digests[i]);

        if (landmark->digest != 0)
            latest = MAX(latest, (int64_t)landmark->date - (int64_t)i);
    }
    return latest;
}

int64_t preview_date_of(const ucontext_t *context)
{
    lay_trail(context);
    return date_of_trail();
}

void preview_remember(const ucontext_t *context)
{
    processor_copy_from(&remembered.processor, context);
    snapshot_take(&remembered.stack, remembered.processor.registers[REG_RSP] - RED_ZONE);
}

static struct preview run_again(const ucontext_t *present, uint32_t most_instructions,
                                bool has_vectors, int64_t *date)
{
    struct preview preview;

    begin(&remembered.processor, has_vectors, &remembered.stack);
    lay_trail(present);
    do {
        preview = run_until(ahead.memory.date + SEARCH_INTERVAL);
        *date = date_of_trail();
    } while (*date < 0 && preview.could_go_on &&
             preview.length < MIN(most_instructions, LONGEST_PREVIEW));
    return *date < 0 ? preview : run_until(preview.length + preview.length / 4);
}

struct preview preview_in_hindsight(const ucontext_t *present, uint32_t most_instructions,
                                    int64_t *date)
{
    const struct preview preview = run_again(present, most_instructions, false, date);

    return has_lacked_vectors() ? run_again(present, most_instructions, true, date) : preview;
}
