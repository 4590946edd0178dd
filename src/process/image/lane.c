#include "process/image/lane.h"

#include <sys/auxv.h>

_Thread_local struct image_lane *lane_away;
_Thread_local bool thread_follows_lanes;
void (*lane_reclaim)(struct image_lane *lane);

bool thread_pointer_may_move(void)
{
#ifdef __x86_64__
    enum {
        HAS_FSGSBASE = 2
    };

    return getauxval(AT_HWCAP2) & HAS_FSGSBASE;
#else
    return false;
#endif
}
