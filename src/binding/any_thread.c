/* The calls that need no rank's thread: a child of fork() may make them, or a constructor. */
#include "base/text.h"
#include "binding/entry.h"
#include "compute/glance.h"
#include "compute/polling/look.h"
#include "compute/sampling/sample.h"
#include "libc/time/clocks.h"
#include "process/copies/doors.h"
#include "settings/settings.h"

#include <math.h>
#include <string.h>

_Thread_local const void *orrery_fortran_caller;

static const double FINEST_TICK = 1e-9;

/* They change nothing. */
static const char HARMLESS_CALLS[] = "MPI_Abort MPI_Comm_rank MPI_Comm_size MPI_Finalized "
                                     "MPI_Get_processor_name MPI_Initialized MPI_Query_thread";

struct rank *rank_for_stranger(const char *name)
{
    static struct rank copy;

    /* A translator calls us through no door, and an earlier call of its own may have left home. */
    if (lane_away) {
        doors_pass();
        return (struct rank *)process_current;
    }

    struct process *resident = process_resident();
    /* A library's constructor may ask, as that of Open MPI's C++ library does. */
    if (!resident && text_position("MPI_Finalized MPI_Initialized", name) >= 0) {
        copy.caller = &copy.main_thread;
        return &copy;
    }
    if (on_simulation_thread || !resident)
        die("%s was called outside any rank. Was the program started with smpirun?", name);
    if (text_position(HARMLESS_CALLS, name) < 0)
        die("rank %d called %s from %s, which cannot use MPI", resident->index, name,
            in_forked_child ? "a child process" : "a thread of a library that ranks share");
    copy = *(struct rank *)resident;
    copy.caller = &copy.main_thread;
    copy.process.in_program = false;
    copy.process.open_samples = 0;
    return &copy;
}

double PMPI_Wtime(void)
{
    const void *caller = __builtin_return_address(0);
    double now = 0;

    if (glance_at_home(&now))
        return now;

    struct process *self = burst_interrupt_at(caller);

    /* A callback or a child cannot suspend. */
    if (!self)
        return clocks_peek();
    sample_forbid_call(self, "MPI_Wtime");

    uintptr_t site = process_site(self, caller);
    OBSERVE(clock_read((struct rank *)self, site));

    now = look_at_clock(self);
    burst_begin_anywhere(self, site);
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
    if (flag && !on_simulation_thread) {
        *flag = false;
        return MPI_SUCCESS;
    }

    struct call call;
    struct rank *self = call_begin_local(&call, "MPI_Is_thread_main");
    int error = check_initialized(self);

    if (!error)
        error = check_pointer(self, "flag", flag);
    if (!error)
        *flag = self->caller->number == self->initializer;
    return call_end(self, &call, error);
}
PROFILED(Is_thread_main);
