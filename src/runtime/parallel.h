/* Chooses how many workers and copies of the program a job gets, and says why if it is one. */
#ifndef ORRERY_RUNTIME_PARALLEL_H
#define ORRERY_RUNTIME_PARALLEL_H

#include <stdbool.h>
#include <stddef.h>

/* Before the launch, after it, and at the job's end. */
void parallel_prepare(size_t rank_count, bool has_several_programs);
void parallel_start(void);
void parallel_conclude(void);

#endif
