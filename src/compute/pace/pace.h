/*
 * Bursts are charged as if they had a free core of this machine. How much a shared or a small one
 * slows them is learnt from those that a rank repeats on cores in different states.
 */
#ifndef ORRERY_COMPUTE_PACE_PACE_H
#define ORRERY_COMPUTE_PACE_PACE_H

#include "base/map.h"
#include "compute/pace/gauge.h"
#include "process/process.h"

/* Seconds. A shorter stint is charged as it is, and needs no gauge. Infinite until the start. */
extern double pace_shortest_stint;

/* What was seen to run on slow cores, at places for which the cost of that is not known. */
extern double pace_unexplained_seconds;

void pace_start(size_t rank_count);

/* How much longer than on a free core the process's present burst takes under that strain. */
double pace_under(const struct process *self, float strain);

/* The seconds that a stint of the present burst would have taken on a free core. */
double pace_correct(struct process *self, struct stint stint);

/* The burst that has just had a stint was on another core than the last, far from its data. */
void pace_note_move(struct process *self);

/* In mid-burst: a probe has run in its place for a while, and has used its caches. */
void pace_note_probe(struct process *self);

/* Ends a burst that has had stints, and lasted that long once corrected. Returns what to charge. */
double pace_conclude(struct process *self, double seconds);

/* For a lone worker, which learns nothing while it stays on a slow core. It tries ever less often.
 */
void pace_seek_free_core(void);

/* Between two bursts. `call` tells the one that parts them from the program's others. */
static inline void pace_pass(struct process *self, uint64_t call)
{
    const int bits_per_call = 8;
    uint64_t digest = hash_word(call);

    self->pace.trail = (self->pace.trail << bits_per_call) + digest;
    self->pace.calls = self->pace.calls << 32 | digest >> 32;
    self->pace.count++;
    self->pace.coldness = 0;
    self->pace.is_warm = self->pace.is_spot_checked = false;
}

#endif
