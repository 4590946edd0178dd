#include "compute/spins/traps.h"

#include "base/averages.h"
#include "compute/burst.h"
#include "compute/polling/stepper.h"
#include "compute/slices.h"
#include "process/image/addresses.h"
#include "process/life.h"
#include "process/safe_point.h"

#include <errno.h>
#include <stdatomic.h>

enum {
    MOST_TRAPS = 512,
    MOST_MISSES = 256,
    MOST_REMOVALS = 8,
    CALIBRATION_HITS = 15
};

/* A worker may run into one, and so they never move. */
static struct trap traps[MOST_TRAPS];
static atomic_size_t trap_count;

/* The seconds that the kernel takes to enter and leave the handler. */
static double hit_cost;
static volatile bool is_calibrating;

static struct trap *trap_at(uintptr_t address)
{
    for (size_t i = 0; i < trap_count; i++)
        if (traps[i].patch.entry == address)
            return &traps[i];
    return NULL;
}

struct trap *trap_set(uintptr_t address, void (*on_hit)(struct trap_hit *hit))
{
    const struct object *object = object_at((const void *)address);
    struct trap *trap = trap_at(address);

    /* An OpenMP runtime's waits are known by other means. */
    if (!object || !object->is_private || object_is_openmp(object))
        return NULL;
    if (!trap && trap_count < MOST_TRAPS &&
        patch_prepare_trap(&traps[trap_count].patch, object, address))
        trap = &traps[trap_count++];
    if (!trap || trap->removals >= MOST_REMOVALS)
        return NULL;
    if (trap->is_set && !trap->gives_way)
        return trap;
    trap->on_hit = on_hit;
    trap->misses = 0;
    trap->is_set = true;
    trap->gives_way = false;
    patch_set_trap(&trap->patch);
    return trap;
}

void trap_remove(struct trap *trap)
{
    trap->is_set = false;
    patch_undo(&trap->patch);
}

uintptr_t trap_origin(uintptr_t instruction)
{
    for (size_t i = 0; i < trap_count; i++)
        if (traps[i].patch.original == instruction)
            return traps[i].patch.entry;
    return instruction;
}

void trap_note_help(struct trap *trap)
{
    trap->misses = trap->removals = 0;
}

void trap_note_misses(struct trap *trap, unsigned count)
{
    trap->misses += count;
    if (trap->misses < MOST_MISSES || !trap->is_set)
        return;
    trap->removals++;
    trap_remove(trap);
}

static void tell(struct trap *trap, struct process *self, ucontext_t *registers)
{
    stopwatch_discount(hit_cost);

    struct trap_hit hit = {trap, self, registers, slices_pause(self)};
    if (slices_can_cut(self))
        trap->on_hit(&hit);
    trap_note_misses(trap, 1);
    slices_go_on(self, hit.seconds);
}

static bool take_trap(ucontext_t *registers)
{
    struct trap *trap = trap_at(next_instruction(registers) - TRAP_SIZE);
    struct process *self = process_running();
    int own_errno = errno;

    if (!trap)
        return is_calibrating;
    set_next_instruction(registers, trap->patch.original);
    if (self && self->in_program && self->is_timed && self->has_threads)
        tell(trap, self, registers);
    else
        trap_note_misses(trap, 1);
    errno = own_errno;
    return true;
}

static double time_hit(void)
{
    double start = stopwatch_wall_time();

#ifdef __x86_64__
    __asm__ volatile("int3");
#endif
    return stopwatch_wall_time() - start;
}

bool traps_start(void)
{
    float costs[CALIBRATION_HITS];

    if (!stepper_works())
        return false;
    signals_share_traps(take_trap);
    is_calibrating = true;
    for (int i = 0; i < CALIBRATION_HITS; i++)
        costs[i] = (float)time_hit();
    is_calibrating = false;
    hit_cost = sort_for_median(costs, CALIBRATION_HITS);
    return true;
}
