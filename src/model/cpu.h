/* How long computation takes: the ranks that compute on a host share its cores equally. */
#ifndef ORRERY_MODEL_CPU_H
#define ORRERY_MODEL_CPU_H

#include "engine/thread.h"
#include "platform/platform.h"

#include <stdint.h>

/* One for each host in use. */
struct cpu {
    const struct host_spec *spec;
    uint32_t host;
    int residents;
    struct crowd *crowd; /* made when ranks first compete for the cores */
};

void cpus_start(void);

/* Counts one more rank on the host. */
struct cpu *cpu_move_in(uint32_t host);

/* The speed of a core of the fastest host that has a rank. */
double cpu_fastest_speed(void);

/* Advances the thread's clock. Suspends only on a host with more ranks than cores. */
void cpu_execute(struct cpu *cpu, struct thread *self, double flops);

#endif
