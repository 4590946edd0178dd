/* The unfinished runs as one Slurm job array. Task t of T does every Tth of them, from the tth. */
#ifndef ORRERY_COMMANDS_ORRERY_SWEEP_SLURM_H
#define ORRERY_COMMANDS_ORRERY_SWEEP_SLURM_H

#include "commands/orrery/sweep/folder.h"
#include "commands/orrery/sweep/request.h"

/* Submits nothing while an array of this folder is still in the queue. */
void slurm_submit(const struct sweep *sweep, const struct sweep_request *request);

/* Returns when the queue has no task of this folder. */
void slurm_wait(const struct sweep *sweep, const struct sweep_request *request);

/* On a compute node. Like run_one(), gives the signal that stopped it, or 0. */
int slurm_run_task(const struct sweep *sweep, size_t task);

#endif
