#include "compute/spins/spins.h"

#include "base/memory.h"
#include "compute/burst.h"
#include "compute/polling/stepper.h"
#include "compute/slices.h"
#include "compute/spins/stores.h"
#include "compute/spins/waits.h"
#include "process/image/addresses.h"
#include "process/safe_point.h"
#include "process/threads/roster.h"
#include "settings/settings.h"

enum {
    LONGEST_TURN = 256, /* instructions */
    MISSES_PER_FAILED_PROOF = 16
};

/* Seconds, with what is left of the cost of a hit. */
static const double SLOWEST_TURN = 3e-6;

/* The turn that is being stepped, or has just been. */
static struct {
    struct program_thread *thread; /* NULL if there is none */
    struct trap *trap;
    struct footprint footprint;
    double seconds;
    unsigned steps;
    bool has_come_round;
} turn;

static bool has_hit_since_tick;

static void forget_turn(void)
{
    if (turn.thread)
        footprint_destroy(&turn.footprint);
    turn.thread = NULL;
}

static bool note_accesses(const struct instruction *next)
{
    bool has_room = true;

    for (int i = 0; i < next->access_count; i++) {
        const struct memory_access *access = &next->accesses[i];

        if (access->reads)
            has_room &= footprint_read(&turn.footprint, access->address, access->size);
        else if (access->writes)
            has_room &= footprint_write(&turn.footprint, access->address, access->size);
    }
    return has_room;
}

static bool on_step(const struct instruction *next)
{
    turn.has_come_round = next->address == turn.trap->patch.entry;
    if (!turn.has_come_round && !next->is_opaque && !objects_is_ours((const void *)next->address) &&
        ++turn.steps < LONGEST_TURN && note_accesses(next))
        return true;
    if (!turn.has_come_round)
        trap_note_misses(turn.trap, MISSES_PER_FAILED_PROOF);
    stopwatch_start();
    stopwatch_add(turn.seconds);
    return false;
}

static void step_turn(const struct trap_hit *hit, double seconds)
{
    forget_turn();
    turn = (__typeof__(turn)){
        .thread = thread_with_name(hit->process), .trap = hit->trap, .seconds = seconds};
    footprint_open(&turn.footprint, LONGEST_TURN);
    stepper_start_from(hit->registers, on_step);
}

static void wait_in_loop(struct trap_hit *hit)
{
    struct footprint footprint = turn.footprint;

    turn.thread = NULL;
    trap_note_help(hit->trap);
    slices_cut_at(hit->process, fmin(hit->seconds, turn.seconds));
    if (!spin_wait(hit->process, &footprint))
        stores_note_unknown();
    footprint_destroy(&footprint);
    burst_begin(hit->process);
    hit->seconds = slices_pause(hit->process);
    stores_seek(hit->process, hit->registers, 0);
}

/* The first hit notes the thread's state, a second in that state starts the proof, a third waits.
 */
static void on_loop(struct trap_hit *hit)
{
    struct program_thread *thread = thread_with_name(hit->process);
    const struct stack *stack = &hit->process->thread.context.stack;
    struct loop_visit before = thread->stretch.visit;

    has_hit_since_tick = true;
    thread->stretch.visit = (struct loop_visit){
        registers_digest(hit->registers, (uintptr_t)stack->bottom + stack->size), hit->seconds};
    if (before.state != thread->stretch.visit.state ||
        hit->seconds - before.seconds > SLOWEST_TURN) {
        /* It may be on its way out. */
        stores_seek(hit->process, hit->registers, hit->seconds);
    } else if (turn.thread != thread || turn.trap != hit->trap || !turn.has_come_round) {
        step_turn(hit, fmin(hit->seconds, before.seconds));
    } else if (inputs_hold(turn.footprint.inputs, turn.footprint.count)) {
        wait_in_loop(hit);
    } else {
        trap_note_misses(hit->trap, MISSES_PER_FAILED_PROOF);
        forget_turn();
    }
}

static void on_tick(struct process *self, ucontext_t *registers, bool repeats)
{
    double seconds = slices_pause(self);

    /* A loop that has a trap cannot spin from one tick to the next without a hit. */
    if (repeats && !has_hit_since_tick)
        trap_set(next_instruction(registers), on_loop);
    else
        stores_seek(self, registers, seconds);
    has_hit_since_tick = false;
    slices_go_on(self, seconds);
}

void spins_start(void)
{
    static bool has_started;

    if (!has_started && settings.simulate_computation && traps_start())
        slices_on_tick = on_tick;
    has_started = true;
}
