/* What a process's looks have been so far. Only for this folder. */
#ifndef ORRERY_COMPUTE_POLLING_LOOKING_H
#define ORRERY_COMPUTE_POLLING_LOOKING_H

#include "compute/polling/look.h"

enum {
    POLLS = LOOK_TOLD | LOOK_UNTOLD | LOOK_UNSKIPPABLE
};

struct looking {
    uint64_t looks, vain_polls, looks_at_latest_reading, looks_at_latest_turn;
    double latest_end, flops_at_latest_end;
    long credit; /* for studies, in looks */
    int free_looks;

    /* Since the latest news or work. */
    unsigned streak;
    double streak_flops, streak_start;

    /* Readings of a clock in a row, with little work and no other call between them. */
    unsigned close_readings;
    uint16_t bursts_at_latest_end;

    struct loops *loops;
};

#endif
