/* Each process's working directory. */
#ifndef ORRERY_PROCESS_DIRECTORY_H
#define ORRERY_PROCESS_DIRECTORY_H

#include "process/process.h"

/* Each gives 0 or an errno value. The process that changes must be the resident one. */
int directory_change(const char *path);
int directory_change_to_open(int descriptor);

/* For a process that has not run yet. The path starts from the resident process's directory. */
int directory_give(struct process *process, const char *path);

#endif
