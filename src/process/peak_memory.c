#include "process/peak_memory.h"

#include "process/image/real.h"

#include <sys/resource.h>

double job_peak_bytes(void)
{
    struct rusage use;

    /* The figure is the same, and the kernel need not add up the times of all threads. */
    REAL(getrusage)(RUSAGE_THREAD, &use);
    return 1024 * (double)use.ru_maxrss;
}
