#include "model/host/cpu.h"

#include "base/memory.h"
#include "base/message.h"
#include "model/crowd.h"
#include "model/failure.h"
#include "model/host/energy.h"
#include "model/machine.h"
#include "platform/profile.h"
#include "settings/settings.h"

struct cores {
    struct crowd crowd;
    struct cpu *cpu;
    struct profile *profile; /* multiplies their speed; or NULL */
    struct event speed_change;
    struct meter *meter; /* or NULL */
};

struct burst {
    struct crowd_job job;
    struct cores *cores;
    struct thread *waiter;
};

bool cpus_have_overheads;

static struct sparse_array cpus;
static double fastest_speed;

void cpus_start(void)
{
    cpus = sparse_array_create(platform_host_count(machine), sizeof(struct cpu));
}

/* Where one rank's bursts bear on another's, by power or by pstate, they must run in order. */
static int most_independent(const struct cpu *cpu)
{
    bool is_metered = settings.plugins & PLUGIN_HOST_ENERGY;

    return is_metered || cpu->spec->pstate_count > 1 ? 1 : cpu->spec->cores;
}

static void open_host(struct cpu *cpu, uint32_t host, const struct host_traits *traits)
{
    bool is_metered = settings.plugins & PLUGIN_HOST_ENERGY;

    cpu->host = host;
    cpu->spec = platform_host(machine, host);
    cpu->most_carefree = is_metered || (traits && traits->speed) ? 0 : most_independent(cpu);
    if (cpu->spec->send_overhead || cpu->spec->isend_overhead || cpu->spec->receive_overhead)
        cpus_have_overheads = true;
    fastest_speed = fmax(fastest_speed, cpu->spec->speed / settings.speed_scale);
}

struct cpu *cpu_move_in(uint32_t host)
{
    struct cpu *cpu = sparse_array_at(&cpus, host);
    const struct host_traits *traits = platform_host_traits(machine, host);

    if (cpu->residents++ == 0)
        open_host(cpu, host, traits);
    if (traits && traits->state)
        failure_watch_host(host, traits->state);
    return cpu;
}

double cpu_fastest_speed(void)
{
    return fastest_speed;
}

struct cores *cpu_allot(struct cpu *cpu, int count)
{
    const struct host_traits *traits = platform_host_traits(machine, cpu->host);
    struct cores cores = {
        .crowd = {.speed = cpu->spec->speed, .servers = count},
        .cpu = cpu,
        .profile = traits ? traits->speed : NULL,
        .meter = settings.plugins & PLUGIN_HOST_ENERGY ? meter_of(cpu->host) : NULL,
    };
    return duplicate(&cores, 1, sizeof cores);
}

static struct cores *cores_of(struct cpu *cpu)
{
    if (!cpu->cores)
        cpu->cores = cpu_allot(cpu, cpu->spec->cores);
    return cpu->cores;
}

/* For a host that has work to do. */
static struct stretch speed_at(const struct cores *cores, double date)
{
    struct stretch speed = profile_at(cores->profile, date, 1);

    if (speed.value == 0 && speed.until == INFINITY) {
        char name[LONGEST_HOST_NAME + 1];
        platform_host_name(machine, cores->cpu->host, name, sizeof name);
        die("at %.9g s a rank computes on host %s, whose speed stays 0 for ever (profile %s)", date,
            name, cores->profile->origin);
    }
    speed.value *= cores->cpu->spec->speed;
    return speed;
}

static void count_bursts(const struct cores *cores, double date, int change)
{
    if (cores->meter)
        meter_count_bursts(cores->meter, date, change);
}

static void run_ahead(const struct cores *cores, struct thread *self, double flops)
{
    struct stretch speed = speed_at(cores, self->clock);

    count_bursts(cores, self->clock, +1);
    while (flops > speed.value * (speed.until - self->clock)) {
        flops -= speed.value * (speed.until - self->clock);
        self->clock = speed.until;
        speed = speed_at(cores, self->clock);
    }
    self->clock += flops / speed.value;
    count_bursts(cores, self->clock, -1);
}

static void follow_speed(struct event *event)
{
    struct cores *cores = CONTAINER_OF(event, struct cores, speed_change);
    struct stretch speed = speed_at(cores, engine_now);

    crowd_set_speed(&cores->crowd, speed.value);
    event_cancel(event);
    if (speed.until < INFINITY)
        event_schedule(event, speed.until, follow_speed);
}

static void count_out(struct cores *cores)
{
    count_bursts(cores, engine_now, -1);
    if (cores->crowd.jobs.count == 0)
        event_cancel(&cores->speed_change);
}

static void end_burst(struct crowd_job *job)
{
    struct burst *burst = CONTAINER_OF(job, struct burst, job);

    count_out(burst->cores);
    thread_resume(burst->waiter);
}

static void join_crowd(struct burst *burst, struct thread *self, double flops)
{
    struct cores *cores = burst->cores;

    burst->waiter = thread_itself(self);
    thread_catch_up(self);
    if (cores->crowd.jobs.count == 0)
        follow_speed(&cores->speed_change);
    count_bursts(cores, engine_now, +1);
    crowd_join(&cores->crowd, &burst->job, flops, end_burst);
}

static void compete(struct cores *cores, struct thread *self, double flops)
{
    struct burst burst = {.cores = cores};

    join_crowd(&burst, self, flops);
    while (heap_holds(&burst.job.in_crowd))
        thread_suspend(self);
}

static COLD void execute_with_care(struct cpu *cpu, struct thread *self, double flops)
{
    if (cpu->residents <= most_independent(cpu))
        run_ahead(cores_of(cpu), self, flops);
    else
        compete(cores_of(cpu), self, flops);
}

void cpu_execute(struct cpu *cpu, struct thread *self, double flops)
{
    if (cpu->residents <= cpu->most_carefree)
        self->clock += flops / cpu->spec->speed;
    else if (flops > 0)
        execute_with_care(cpu, self, flops);
}

void cpu_execute_on(struct cores *allotted, size_t threads, struct thread *self, double flops)
{
    struct cpu *cpu = allotted->cpu;
    bool has_room = threads <= (size_t)allotted->crowd.servers && !allotted->meter;

    /* On a host with more ranks than cores, all their threads compete. */
    if (has_room || cpu->residents > cpu->spec->cores)
        cpu_execute(cpu, self, flops);
    else if (flops > 0)
        compete(allotted, self, flops);
}

void cpu_spin(struct cpu *cpu, struct thread *self, double date)
{
    if (cpu->residents <= cpu->most_carefree) {
        thread_nap(self, date);
    } else if (cpu->residents <= most_independent(cpu)) {
        count_bursts(cores_of(cpu), self->clock, +1);
        thread_nap(self, date);
        count_bursts(cores_of(cpu), self->clock, -1);
    } else {
        struct burst burst = {.cores = cores_of(cpu)};
        join_crowd(&burst, self, INFINITY);
        thread_nap(self, date);
        crowd_leave(&burst.cores->crowd, &burst.job);
        count_out(burst.cores);
    }
}

void cpu_set_pstate(struct cpu *cpu, double date, uint32_t pstate)
{
    struct cores *cores = cores_of(cpu);

    cpu->spec = &cpu->spec->pstates[pstate];
    if (cores->meter)
        meter_set_pstate(cores->meter, date, cpu->spec);
    if (cores->crowd.jobs.count > 0)
        follow_speed(&cores->speed_change);
}
