#include "workers/workers.h"

#include "process/copies/doors.h"
#include "process/signals.h"
#include "workers/crowding.h"
#include "workers/departure.h"
#include "workers/dispatch.h"
#include "workers/growth.h"
#include "workers/legs.h"
#include "workers/recall.h"

size_t workers_start(size_t wanted, void (*look_around)(void))
{
    static struct crew_duties duties = {.begin = recalls_admit, .run = leg_run};

    duties.signal = RECALL_SIGNAL;
    legs_start(wanted);
    recalls_prepare();

    size_t count = crew_start(wanted, &duties);
    if (count == 1)
        return count;
    doors_go_home = leg_end;
    crowding_start(count);
    growth_start();
    recalls_start();
    dispatch_start(count, look_around);
    departures_start(count);
    return count;
}
