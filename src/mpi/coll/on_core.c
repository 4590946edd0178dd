#include "mpi/coll/on_core.h"

#include "model/node/attention.h"
#include "model/node/messages.h"
#include "model/node/traffic.h"

#include <math.h>

static void go_on(void *subject)
{
    struct waiter *waiter = &((struct schedule *)subject)->waiter;

    waiter->clock = fmax(waiter->clock, engine_now);
    if (--waiter->pending == 0)
        waiter->wake(waiter);
}

void schedule_note_traffic(struct schedule *schedule, MPI_Count bytes, double seconds)
{
    if (schedule->traffic_bytes == 0)
        schedule->traffic_start = schedule->waiter.clock - seconds;
    schedule->traffic_bytes += bytes;
    schedule->core->working_until = fmax(schedule->core->working_until, schedule->waiter.clock);
}

bool schedule_await_traffic(struct schedule *schedule)
{
    if (schedule->traffic_bytes == 0)
        return false;

    struct demand demand = traffic_of_work(schedule->core, (double)schedule->traffic_bytes);
    schedule->traffic_bytes = 0;
    demand.memory_bytes *= 1 + schedule->other_cores;
    if (demand.seconds == 0 && !demand_is_shared(demand))
        return false;
    schedule->waiter.pending++;
    traffic_start(schedule->core, schedule->traffic_start, demand, go_on, schedule);
    return true;
}

bool schedule_await_attention(struct schedule *schedule)
{
    struct core *core = schedule->core;

    if (schedule->is_blocking || core->spec->progress < PROGRESS_BY_CORE || core_is_attentive(core))
        return false;
    schedule->waiter.pending++;
    core_ask(core, go_on, schedule);
    return true;
}

bool schedule_copies_messages(const struct schedule *schedule)
{
    return schedule->core && node_copies_between(schedule->core, schedule->core);
}
