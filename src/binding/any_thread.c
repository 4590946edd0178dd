/* The calls that any kernel thread of a rank may make, such as those of an OpenMP region. */
#include "base/settings.h"
#include "binding/entry.h"

#include <math.h>
#include <sys/syscall.h>
#include <unistd.h>

static const double FINEST_TICK = 1e-9;

double PMPI_Wtime(void)
{
    struct process *self = burst_interrupt();

    /* A callback or another thread cannot suspend, so it gets the clock as it last stood. */
    if (!self)
        return process_current ? process_current->thread.clock : engine_now;
    sample_forbid_call(self, "MPI_Wtime");

    double now = process_read_clock(self);
    burst_resume(self);
    return now;
}
PROFILED(Wtime);

double PMPI_Wtick(void)
{
    return fmax(settings.time_precision, FINEST_TICK);
}
PROFILED(Wtick);

int PMPI_Is_thread_main(int *flag)
{
    if (flag && syscall(SYS_gettid) != syscall(SYS_getpid)) {
        *flag = false;
        return MPI_SUCCESS;
    }

    struct call call;
    struct rank *self = call_begin_local(&call, "MPI_Is_thread_main");
    int error = check_initialized(self);

    if (!error)
        error = check_pointer(self, "flag", flag);
    if (!error)
        *flag = true;
    return call_end(self, &call, error);
}
PROFILED(Is_thread_main);
