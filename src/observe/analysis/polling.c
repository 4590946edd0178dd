#include "observe/analysis/polling.h"

#include <math.h>
#include <sys/param.h>

/* Seconds. A longer sleep stands for work, or is a delay of the program's own making. */
static const double LONGEST_PAUSE = 1.1e-3;

/* Seconds that a loop with nothing but its test may take. A look at a window costs less. */
static const double BARE_TURN = 1e-7;

/* Of a loop's time. Some is allowed, as one interrupted turn would else split a long wait. */
static const double MOST_WORK = 0.25;

bool turn_is_idle(double seconds_awake, double slept, double shortest_poll)
{
    return seconds_awake <= MAX(shortest_poll, BARE_TURN) && slept <= LONGEST_PAUSE;
}

bool loop_turn(struct polling_loop *loop, struct turn turn)
{
    bool is_idle = !turn.is_known_to_work &&
                   turn_is_idle(turn.seconds - turn.slept, turn.slept, loop->shortest_poll);

    *(is_idle ? &loop->idle : &loop->work) += turn.seconds;
    loop->has_found = loop->was_wait = false;
    if (loop->is_open && loop->work <= MOST_WORK * (turn.end->date - loop->start.date))
        return true;
    loop->is_open = false;
    loop->idle = loop->work = 0;
    loop->shortest_poll = INFINITY;
    moment_assign(&loop->start, turn.end);
    return false;
}

void loop_find(struct polling_loop *loop, double date, struct moment *moment)
{
    loop->has_found = true;
    if (!loop->is_open || loop->was_wait || date <= loop->start.date)
        return;
    loop->was_wait = true;
    moment_assign(moment, &loop->start);
    moment->ideal_date += loop->work;
}

void loop_end_poll(struct polling_loop *loop, double seconds)
{
    loop->is_open = !loop->has_found;
    loop->shortest_poll = MIN(loop->shortest_poll, seconds);
}
