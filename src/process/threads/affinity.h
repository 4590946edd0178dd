/* The cores of its simulated host that each thread of the resident process may use. */
#ifndef ORRERY_PROCESS_THREADS_AFFINITY_H
#define ORRERY_PROCESS_THREADS_AFFINITY_H

#include <sched.h>
#include <stddef.h>

/* A set of cores, which lasts for good. NULL stands for all. */
struct affinity;

/* Those of the set that the host has. These two give 0 or EINVAL. */
int affinity_from_set(size_t size, const cpu_set_t *set, const struct affinity **affinity);
int affinity_to_set(const struct affinity *affinity, size_t size, cpu_set_t *set);

/* The bytes that a set of all the host's cores takes. */
size_t affinity_size(void);

/* Where the thread with that number runs. The main one has 0. */
int affinity_core(const struct affinity *affinity, unsigned thread);

#endif
