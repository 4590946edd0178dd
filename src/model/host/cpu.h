/* How long computation takes: the ranks that compute on a host share its cores equally. */
#ifndef ORRERY_MODEL_HOST_CPU_H
#define ORRERY_MODEL_HOST_CPU_H

#include "engine/thread.h"
#include "platform/platform.h"

#include <stdint.h>

/* One for each host in use. */
struct cpu {
    const struct host_spec *spec; /* in its current pstate */
    uint32_t host;
    int residents;
    int most_carefree;   /* with up to this many residents, a burst only adds to a clock */
    struct cores *cores; /* made when a burst first needs more than that */
};

/* Whether any host in use has overheads of its own for messages. */
extern bool cpus_have_overheads;

void cpus_start(void);

/* Counts one more rank on the host. */
struct cpu *cpu_move_in(uint32_t host);

/* The speed of a core of the fastest host that has a rank, in its first pstate and unscaled. */
double cpu_fastest_speed(void);

/* Advances the thread's clock. May suspend, on a host that the thread shares with others. */
void cpu_execute(struct cpu *cpu, struct thread *self, double flops);

/* That many of the host's cores, for the threads of one rank to share. They last. */
struct cores *cpu_allot(struct cpu *cpu, int count);

/* As cpu_execute(), for one of that many threads which may be computing on them. May suspend. */
void cpu_execute_on(struct cores *allotted, size_t threads, struct thread *self, double flops);

/* As thread_nap(), but keeps a core busy. */
void cpu_spin(struct cpu *cpu, struct thread *self, double date);

/* For a thread that has caught up, at its date. The pstate must exist and have a speed. */
void cpu_set_pstate(struct cpu *cpu, double date, uint32_t pstate);

#endif
