#include "mpi/init/world.h"

#include "base/message.h"
#include "model/node/attention.h"
#include "mpi/coll/select/selection.h"
#include "mpi/construct/launch.h"
#include "mpi/core/job.h"
#include "mpi/datatype/datatype.h"
#include "mpi/init/threads.h"

#include <stdlib.h>

static bool finalize_was_skipped;

/* The other ranks run on, so that their output appears, or the deadlock that follows. */
static void check_exit(struct process *process, int status)
{
    const struct rank *rank = (struct rank *)process;

    if (status != 0 || rank->phase != AFTER_INIT || finalize_was_skipped)
        return;
    complain("rank %d ended without calling MPI_Finalize", process->index);
    finalize_was_skipped = true;
}

static void on_exit_of(struct process *process, int status)
{
    /* A receive that it freed must still let its sender go. */
    if (nodes_are_modelled)
        core_attend(core_at(process->index), process->thread.clock);
    check_exit(process, status);
}

int world_exit_status(void)
{
    return finalize_was_skipped ? EXIT_FAILURE : EXIT_SUCCESS;
}

void world_start(struct placement *placement, const struct command *commands, int command_count)
{
    nodes_start();
    jobs_start(placement);
    selection_start();
    rank_threads_start();
    handles_start();
    datatypes_start();
    process_on_exit = on_exit_of;
    job_launch(commands, command_count, placement->hosts, 0);
}
