/* Asks Slurm about a sweep's job, where that job lives. */
#ifndef ORRERY_COMMANDS_ORRERY_SWEEP_QUEUE_H
#define ORRERY_COMMANDS_ORRERY_SWEEP_QUEUE_H

#include "commands/orrery/sweep/folder.h"
#include "commands/orrery/sweep/whereabouts.h"

/* How often a question is put, at doubling intervals, before it stops the command. */
enum patience {
    TRIES_TO_SUBMIT = 6, /* 8 s */
    TRIES_TO_WAIT = 10   /* 2 minutes */
};

/* "OPTION=NAME", with the name of the sweep's jobs. Free it. */
char *queue_name_option(const struct sweep *sweep, const char *option);

/* 0 only if Slurm says that there is none. */
long queue_find_job(const struct sweep *sweep, const struct whereabouts *place,
                    enum patience tries);

/* The command that ends the job. Free it. */
char *queue_cancel_command(const struct sweep *sweep, const struct whereabouts *place, long job);

/* `wanted`, or fewer if one of the clusters allows no array that large. */
size_t queue_limit_tasks(const struct whereabouts *place, size_t wanted);

#endif
