/* Instructions of the program that we want to hear of. One that seldom helps is given back. */
#ifndef ORRERY_COMPUTE_SPINS_TRAPS_H
#define ORRERY_COMPUTE_SPINS_TRAPS_H

#include "compute/intercept/patch.h"
#include "process/process.h"

#include <ucontext.h>

/* A thread in a measured burst is about to run the instruction, and may be suspended. */
struct trap_hit {
    struct trap *trap;
    struct process *process;
    ucontext_t *registers;
    double seconds; /* of its burst so far. Its stopwatch stands, and goes on from this */
};

struct trap {
    struct patch patch;
    void (*on_hit)(struct trap_hit *hit);
    bool is_set, gives_way;
    unsigned misses, removals; /* since it last helped */
};

/* Call it between bursts. False where code cannot be patched and stepped. */
bool traps_start(void);

/*
 * An instruction that has a trap keeps it, unless that gives way. NULL for one that has had too
 * many, or is not the program's.
 */
struct trap *trap_set(uintptr_t address, void (*on_hit)(struct trap_hit *hit));
void trap_remove(struct trap *trap);

/* The program's own address for an instruction, which may be a trap's copy. */
uintptr_t trap_origin(uintptr_t instruction);

/* Every hit counts as one miss, until this is called. */
void trap_note_help(struct trap *trap);
void trap_note_misses(struct trap *trap, unsigned count);

#endif
