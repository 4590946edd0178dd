#include "compute/spins/stores.h"

#include "compute/burst.h"
#include "compute/polling/stepper.h"
#include "compute/slices.h"
#include "compute/spins/waits.h"
#include "process/image/addresses.h"
#include "process/threads/roster.h"

/* In steps, each of which takes a microsecond or two. */
enum {
    FIRST_CREDIT = 200000,
    CREDIT_PER_UNKNOWN = 32,
    LONGEST_SEARCH = 10000,
    COST_OF_SEARCH = 16
};

enum {
    COUNTED_LOOPS = 61,
    TURNS_BEFORE_LEAP = 4
};

/* What is charged for an instruction that was stepped, and so not measured. */
static const double SECONDS_PER_STEP = 0.25e-9;

static long credit = FIRST_CREDIT;
static bool is_wanted;

static struct {
    struct process *process;
    double seconds;
    long steps;
    /* Of the instruction that has just run: its address if it writes, and its `unless_taken`. */
    uintptr_t store, way_out;
    unsigned char turns[COUNTED_LOOPS];
} search;

void stores_note_unknown(void)
{
    is_wanted = true;
    credit += credit < FIRST_CREDIT ? CREDIT_PER_UNKNOWN : 0;
}

/* It waits for its turn first, or a thread that is behind would see the store too early. */
static void on_store(struct trap_hit *hit)
{
    slices_cut_at(hit->process, hit->seconds);
    burst_begin(hit->process);
    hit->seconds = slices_pause(hit->process);
    spin_waits_expect_store(hit->process, hit->trap);
}

static void on_way_out(struct trap_hit *hit)
{
    if (!is_wanted)
        trap_remove(hit->trap);
    stores_seek(hit->process, hit->registers, hit->seconds);
}

/* A loop whose first turns have woken nobody runs at full speed, up to a trap behind it. */
static bool leaps(uintptr_t next)
{
    if (next >= search.way_out ||
        ++search.turns[search.way_out % COUNTED_LOOPS] % TURNS_BEFORE_LEAP)
        return false;

    struct trap *trap = trap_set(search.way_out, on_way_out);
    if (trap)
        trap->gives_way = trap->on_hit == on_way_out;
    return trap != NULL;
}

static bool writes(const struct instruction *instruction)
{
    for (int i = 0; i < instruction->access_count; i++)
        if (instruction->accesses[i].writes)
            return true;
    return false;
}

static bool on_step(const struct instruction *next)
{
    bool is_found = search.store && spin_waits_have_news(search.process);

    if (!is_found && !next->is_opaque && !objects_is_ours((const void *)next->address) &&
        ++search.steps < LONGEST_SEARCH && !leaps(next->address)) {
        search.way_out = next->unless_taken;
        search.store = writes(next) ? next->address : 0;
        return true;
    }
    if (is_found) {
        spin_waits_blame(search.process, trap_set(trap_origin(search.store), on_store));
        is_wanted = false;
    }
    credit -= COST_OF_SEARCH + search.steps;
    stopwatch_start();
    stopwatch_add(search.seconds + SECONDS_PER_STEP * (double)search.steps);
    return false;
}

void stores_seek(struct process *self, ucontext_t *registers, double seconds)
{
    /* The last thread that can run is sure to be the one, and has the least far to go. */
    bool is_likely = roster_of(self)->line.count == 0;

    if (!is_wanted || credit < (is_likely ? LONGEST_SEARCH : FIRST_CREDIT / 2) ||
        !spin_waits_exist(self))
        return;
    search = (__typeof__(search)){.process = self, .seconds = seconds};
    stepper_start_from(registers, on_step);
}
