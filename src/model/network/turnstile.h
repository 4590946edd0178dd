/* A place that messages pass one at a time, at least a gap apart. */
#ifndef ORRERY_MODEL_NETWORK_TURNSTILE_H
#define ORRERY_MODEL_NETWORK_TURNSTILE_H

struct turnstile {
    double gap, next_turn;
};

/* The date at which the first of `count` messages that are ready at `date` passes. */
static inline double turnstile_pass(struct turnstile *turnstile, double date, double count)
{
    double turn = date > turnstile->next_turn ? date : turnstile->next_turn;

    turnstile->next_turn = turn + count * turnstile->gap;
    return turn;
}

#endif
