/* The MPI layer, as the layers above it see it. */
#ifndef ORRERY_MPI_INIT_WORLD_H
#define ORRERY_MPI_INIT_WORLD_H

#include "platform/placement/placement.h"
#include "process/process.h"

#include <stdbool.h>

struct rank;

/* Checks the settings that name algorithms, and starts the first job. */
void world_start(struct placement *placement, int argc, char **argv);

/* The host for one more rank, in the order of the placement. */
uint32_t world_next_host(void);

/* Some consecutive ranks of a job, and their arguments. */
struct command {
    int count;
    int argc;
    char **argv;
    int number; /* MPI_APPNUM; world_launch() sets it */
};

/* Starts one more MPI_COMM_WORLD of the running program, at `date`. */
struct job *world_launch(const struct command *commands, int command_count, const uint32_t *hosts,
                         double date);

/* The command that started the rank. */
const struct command *world_command_of(const struct rank *rank);

/* Non-zero if a rank misused MPI in a way that let the job run to its end. */
int world_exit_status(void);

struct wait_report {
    const char *call;
    char detail[120];
    int peer, tag; /* the peer is a process index; -1 is any */
    bool has_peer, has_tag;
};

void world_describe_wait(struct process *process, struct wait_report *report);

/* NULL outside MPI. */
const char *world_current_call(struct process *process);

/* Ends the job after MPI_Abort or a fatal error, whose message is already out. Never returns. */
extern void (*world_on_fatal)(struct process *process, int status);

#endif
