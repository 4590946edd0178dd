#include "model/cpu.h"

#include "base/memory.h"
#include "model/crowd.h"
#include "model/machine.h"

struct burst {
    struct crowd_job job;
    struct thread *thread;
};

static struct cpu *cpus;
static double fastest_speed;

void cpus_start(void)
{
    cpus = reserve_zeroed(platform_host_count(machine), sizeof *cpus);
}

struct cpu *cpu_move_in(uint32_t host)
{
    struct cpu *cpu = &cpus[host];

    cpu->host = host;
    cpu->spec = platform_host(machine, host);
    cpu->residents++;
    fastest_speed = fmax(fastest_speed, cpu->spec->speed);
    return cpu;
}

double cpu_fastest_speed(void)
{
    return fastest_speed;
}

static void end_burst(struct crowd_job *job)
{
    thread_resume(CONTAINER_OF(job, struct burst, job)->thread);
}

static void compete(struct cpu *cpu, struct thread *self, double flops)
{
    struct burst burst = {.thread = self};

    if (!cpu->crowd) {
        const struct crowd cores = {.speed = cpu->spec->speed, .servers = cpu->spec->cores};
        cpu->crowd = duplicate(&cores, 1, sizeof cores);
    }
    thread_catch_up(self);
    crowd_join(cpu->crowd, &burst.job, flops, end_burst);
    while (heap_holds(&burst.job.in_crowd))
        thread_suspend(self);
}

void cpu_execute(struct cpu *cpu, struct thread *self, double flops)
{
    if (cpu->residents <= cpu->spec->cores)
        self->clock += flops / cpu->spec->speed;
    else if (flops > 0)
        compete(cpu, self, flops);
}
