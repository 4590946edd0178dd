/* The start and the end of the world model. */
#include "base/memory.h"
#include "mpi/calls/environment.h"
#include "mpi/coll/calls/internal.h"
#include "mpi/core/fatal.h"
#include "mpi/core/job.h"
#include "mpi/core/wait.h"
#include "mpi/dynamic/spawn.h"
#include "settings/settings.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    EXIT_STATUS_MASK = 255
};

static void release_job(struct event *init_end)
{
    struct job *job = CONTAINER_OF(init_end, struct job, init_end);

    for (int rank = 0; rank < job->size; rank++)
        request_complete(job->initializing[rank]);
    free(job->initializing);
    job->initializing = NULL;
}

/* It costs no time: all leave, in rank order, at the date of the latest. */
static int await_job(struct rank *self)
{
    static const struct request_kind kind = {.is_unobserved = true};
    struct job *job = self->job;
    struct request request;

    request_init(&request, &kind, self, NULL);
    if (!job->initializing)
        job->initializing = allocate((size_t)job->size, sizeof *job->initializing);
    job->initializing[self->process.index - job->first_process] = &request;
    if (job->init_date < self->process.thread.clock)
        job->init_date = self->process.thread.clock;
    if (++job->initialized == job->size)
        event_schedule(&job->init_end, job->init_date, release_job);
    return request_run(&request, MPI_STATUS_IGNORE);
}

int mpi_init(struct rank *self)
{
    if (self->phase != BEFORE_INIT)
        return FAIL(self, MPI_ERR_OTHER, "MPI is already %s",
                    self->phase == AFTER_INIT ? "initialised"
                                              : "finalised, and cannot start again");
    if (settings.init_time > 0)
        process_sleep(&self->process, settings.init_time);

    int error = await_job(self);
    if (error)
        return error;
    self->phase = AFTER_INIT;
    self->initializer = (uint16_t)self->caller->number;
    self->users++;
    comm_make_world(self);
    return self->job->spawner ? spawn_greet_parents(self) : MPI_SUCCESS;
}

static const int thread_levels[] = {MPI_THREAD_SINGLE, MPI_THREAD_FUNNELED, MPI_THREAD_SERIALIZED,
                                    MPI_THREAD_MULTIPLE};

int mpi_init_thread(struct rank *self, int required, int *provided)
{
    int error = mpi_init(self);

    if (error)
        return error;
    while (thread_levels[self->thread_level] < required &&
           thread_levels[self->thread_level] != MPI_THREAD_MULTIPLE)
        self->thread_level++;
    return mpi_query_thread(self, provided);
}

int mpi_query_thread(struct rank *self, int *provided)
{
    *provided = thread_levels[self->thread_level];
    return MPI_SUCCESS;
}

int mpi_initialized(struct rank *self, int *flag)
{
    *flag = self->phase != BEFORE_INIT;
    return MPI_SUCCESS;
}

int mpi_finalized(struct rank *self, int *flag)
{
    *flag = self->phase == AFTER_FINALIZE;
    return MPI_SUCCESS;
}

int mpi_finalize(struct rank *self)
{
    if (self->phase != AFTER_INIT)
        return FAIL(self, MPI_ERR_OTHER, "called %s",
                    self->phase == BEFORE_INIT ? "before MPI_Init" : "for the second time");
    if (settings.barrier_finalization)
        coll_synchronize(self, self->world);

    int error = comm_finalize(self);
    if (error)
        return error;
    self->phase = AFTER_FINALIZE;
    self->users--;
    return MPI_SUCCESS;
}

/* All ranks are in one process, so all end, whatever the communicator. */
int mpi_abort(struct rank *self, MPI_Comm comm, int errorcode)
{
    int status = errorcode & EXIT_STATUS_MASK;
    char line[sizeof "MPI_Abort was called with error code -2147483648"];

    (void)comm;
    if (status == 0 && errorcode != 0)
        status = EXIT_FAILURE;
    snprintf(line, sizeof line, "MPI_Abort was called with error code %d", errorcode);
    job_end_fatally(self, status, line);
}
