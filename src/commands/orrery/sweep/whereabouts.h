/* Where a Slurm job lives: what other commands must be told in order to see it. */
#ifndef ORRERY_COMMANDS_ORRERY_SWEEP_WHEREABOUTS_H
#define ORRERY_COMMANDS_ORRERY_SWEEP_WHEREABOUTS_H

#include "commands/orrery/sweep/folder.h"

/* It owns its texts, which are NULL for the local cluster and for ourselves. */
struct whereabouts {
    char *clusters, *user;
    bool is_federated;
};

/* Of a job that sbatch would submit with these options, and in this environment. */
struct whereabouts whereabouts_from_options(const struct command *options);

/* Of the sweep's latest job. False if the folder has no note of it. */
bool whereabouts_read(const struct sweep *sweep, struct whereabouts *place);
void whereabouts_write(const struct sweep *sweep, const struct whereabouts *place);
void whereabouts_forget(const struct sweep *sweep);

void whereabouts_free(struct whereabouts *place);

#endif
