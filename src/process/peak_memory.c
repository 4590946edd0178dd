#include "process/peak_memory.h"

#include "process/image/real.h"

#include <sys/resource.h>

double job_peak_bytes(void)
{
    struct rusage use;

    REAL(getrusage)(RUSAGE_SELF, &use);
    return 1024 * (double)use.ru_maxrss;
}
