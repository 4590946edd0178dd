/*
 * Loops of tests or probes. One that does little else, and ends with news, was a wait for that
 * news: it would have been shorter, had that come sooner.
 */
#ifndef ORRERY_OBSERVE_ANALYSIS_POLLING_H
#define ORRERY_OBSERVE_ANALYSIS_POLLING_H

#include "observe/analysis/critical_path.h"

struct polling_loop {
    bool is_open;   /* its latest poll found nothing */
    bool has_found; /* in this call */
    bool was_wait;  /* what this call has found came during the loop */
    struct moment start;
    double idle, work; /* seconds between its polls: the loop's own code and pauses, and the rest */
    double shortest_poll;
};

struct turn {
    double seconds, slept; /* since the poll before */
    const struct moment *end;
    bool is_known_to_work;
};

/* Whether code that took so long between two polls is only the loop's own, and its pauses. */
bool turn_is_idle(double seconds_awake, double slept, double shortest_poll);

/* A poll begins. Returns whether it goes on with the loop; if not, it starts one. */
bool loop_turn(struct polling_loop *loop, struct turn turn);

/* The poll has found something that was there from `date`. This may take the rank's moment back. */
void loop_find(struct polling_loop *loop, double date, struct moment *moment);

void loop_end_poll(struct polling_loop *loop, double seconds);

#endif
