#include "process/peak_memory.h"

#include "base/compiler.h"
#include "process/image/real.h"

#include <math.h>
#include <stdatomic.h>
#include <sys/resource.h>

double job_peak_bytes(void)
{
    struct rusage use;

    /* The figure is the same, and the kernel need not add up the times of all threads. */
    REAL(getrusage)(RUSAGE_THREAD, &use);
    return 1024 * (double)use.ru_maxrss;
}

/* A huge page takes one fault too. To count all threads' is slow, so it waits for growth. */
double job_small_page_bytes(void)
{
    static _Atomic double latest_peak;
    static _Atomic double bytes;
    double peak = job_peak_bytes();
    struct rusage use;

    if (peak != latest_peak && REAL(getrusage)(RUSAGE_SELF, &use) == 0) {
        bytes = fmin(peak, SMALL_PAGE * (double)use.ru_minflt);
        latest_peak = peak;
    }
    return bytes;
}
