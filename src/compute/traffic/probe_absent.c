/* For a build that cannot read instructions. */
#include "compute/traffic/probe.h"
#include "compute/traffic/reuse.h"

bool probes_start(double (*cache_of)(const struct process *self))
{
    (void)cache_of;
    return false;
}

void probes_leave_start_to_ticks(void)
{
}

void probes_follow_tick(const ucontext_t *registers)
{
    (void)registers;
}

void probes_reopen_window(void)
{
}

void probes_hasten(void)
{
}

bool probe_is_timing(void)
{
    return false;
}

struct probe_tally probes_collect(double brief_seconds)
{
    (void)brief_seconds;
    return (struct probe_tally){0};
}

void reuse_follow(const struct process *self, uintptr_t address, double rate, struct reuse *reuse)
{
    (void)self, (void)address, (void)rate, (void)reuse;
}

void reuse_look(const struct process *self, double seconds, double rate)
{
    (void)self, (void)seconds, (void)rate;
}

void reuse_abandon(const struct process *self)
{
    (void)self;
}

bool reuse_awaits(const struct process *self, double seconds)
{
    (void)self, (void)seconds;
    return false;
}
