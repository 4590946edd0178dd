#include "model/cpu.h"

#include "base/heap.h"
#include "base/memory.h"
#include "model/machine.h"

/*
 * All the ranks that compute on a host run at one speed. So one counter, of the flops that each
 * has been given, serves them all, and a burst ends when the counter reaches its mark.
 */
struct crowd {
    const struct host_spec *spec;
    struct heap bursts;
    double flops_given, counted_at;
    struct event next_end;
};

struct burst {
    struct heap_node in_crowd;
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

static double speed_of_each(const struct crowd *crowd)
{
    return crowd->spec->speed * fmin(1, (double)crowd->spec->cores / crowd->bursts.count);
}

static void count_progress(struct crowd *crowd)
{
    if (crowd->bursts.count == 0)
        crowd->flops_given = 0;
    else
        crowd->flops_given += (engine_now - crowd->counted_at) * speed_of_each(crowd);
    crowd->counted_at = engine_now;
}

static void end_bursts(struct event *event);

static void plan_next_end(struct crowd *crowd)
{
    event_cancel(&crowd->next_end);
    if (crowd->bursts.count == 0)
        return;
    double flops_left = heap_least_key(&crowd->bursts) - crowd->flops_given;
    event_schedule(&crowd->next_end, engine_now + flops_left / speed_of_each(crowd), end_bursts);
}

static void end_bursts(struct event *event)
{
    struct crowd *crowd = CONTAINER_OF(event, struct crowd, next_end);

    count_progress(crowd);
    double reached = fmax(crowd->flops_given, heap_least_key(&crowd->bursts));
    while (heap_least_key(&crowd->bursts) <= reached)
        thread_resume(CONTAINER_OF(heap_pop(&crowd->bursts), struct burst, in_crowd)->thread);
    plan_next_end(crowd);
}

static void compete(struct cpu *cpu, struct thread *self, double flops)
{
    struct burst burst = {.thread = self};

    if (!cpu->crowd) {
        cpu->crowd = allocate_zeroed(1, sizeof *cpu->crowd);
        cpu->crowd->spec = cpu->spec;
    }
    thread_catch_up(self);
    count_progress(cpu->crowd);
    heap_set(&cpu->crowd->bursts, &burst.in_crowd, cpu->crowd->flops_given + flops);
    plan_next_end(cpu->crowd);
    while (heap_holds(&burst.in_crowd))
        thread_suspend(self);
}

void cpu_execute(struct cpu *cpu, struct thread *self, double flops)
{
    if (cpu->residents <= cpu->spec->cores)
        self->clock += flops / cpu->spec->speed;
    else if (flops > 0)
        compete(cpu, self, flops);
}
