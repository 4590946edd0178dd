#include "runtime/hosts.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/message.h"
#include "compute/burst.h"
#include "compute/sampling/sample.h"
#include "model/host/energy.h"
#include "model/machine.h"
#include "mpi/core/observers.h"
#include "settings/settings.h"
#include "smpi_host.h"

#include <stdio.h>

enum {
    MOST_RANKS_NAMED = 8
};

bool host_name_ranks(uint32_t host, char *text, size_t size)
{
    char list[MOST_RANKS_NAMED * sizeof ", 2147483647"] = "";
    size_t count = 0;

    for (size_t i = 0; i < process_count(); i++) {
        const struct process *process = process_at(i);
        if (process->cpu->host != host || process->thread.state == THREAD_ENDED)
            continue;
        if (++count <= MOST_RANKS_NAMED)
            sprintf(strchr(list, '\0'), count > 1 ? ", %d" : "%d", process->index);
    }
    if (count > MOST_RANKS_NAMED)
        snprintf(text, size, "ranks %s and %zu more", list, count - MOST_RANKS_NAMED);
    else
        snprintf(text, size, "rank%s %s", count == 1 ? "" : "s", list);
    return count > 0;
}

EXPORTED struct smpi_host *smpi_host_self(void)
{
    if (!process_current)
        die("%s was called outside a rank", __func__);
    return (struct smpi_host *)process_current->cpu;
}

static struct cpu *cpu_of(const struct smpi_host *host, const char *function)
{
    if (host != smpi_host_self())
        die("rank %d: %s takes only the rank's own host", process_current->index, function);
    return process_current->cpu;
}

/* For what the host's other ranks may change, or see. Ends the burst, and waits for its date. */
static struct process *enter(const struct smpi_host *host, const char *function)
{
    cpu_of(host, function);

    struct process *self = burst_interrupt();
    if (!self)
        die("%s was called from a callback, or from a thread other than the rank's", function);
    sample_forbid_call(self, function);
    thread_catch_up(&self->thread);
    return self;
}

static const struct host_spec *current_spec(const struct smpi_host *host, const char *function)
{
    struct process *self = enter(host, function);

    burst_resume(self);
    return self->cpu->spec;
}

static const struct host_spec *pstate_of(const struct smpi_host *host, unsigned long pstate,
                                         const char *function)
{
    const struct host_spec *spec = cpu_of(host, function)->spec;

    if (pstate >= spec->pstate_count)
        die("rank %d: %s was given pstate %lu, and the host's last is %u", process_current->index,
            function, pstate, spec->pstate_count - 1);
    return &spec->pstates[pstate];
}

EXPORTED const char *smpi_host_get_name(const struct smpi_host *host)
{
    static struct map names;
    uint32_t number = cpu_of(host, __func__)->host;
    void **name = map_slot(&names, &number, sizeof number);

    if (!*name) {
        *name = allocate(LONGEST_HOST_NAME + 1, 1);
        platform_host_name(machine, number, *name, LONGEST_HOST_NAME + 1);
    }
    return *name;
}

EXPORTED int smpi_host_core_count(const struct smpi_host *host)
{
    return cpu_of(host, __func__)->spec->cores;
}

EXPORTED double smpi_host_get_speed(const struct smpi_host *host)
{
    return current_spec(host, __func__)->speed;
}

EXPORTED unsigned long smpi_host_get_nb_pstates(const struct smpi_host *host)
{
    return cpu_of(host, __func__)->spec->pstate_count;
}

EXPORTED double smpi_host_get_pstate_speed(const struct smpi_host *host, unsigned long pstate)
{
    return pstate_of(host, pstate, __func__)->speed;
}

EXPORTED unsigned long smpi_host_get_pstate(const struct smpi_host *host)
{
    const struct host_spec *spec = current_spec(host, __func__);

    return (unsigned long)(spec - spec->pstates);
}

EXPORTED void smpi_host_set_pstate(struct smpi_host *host, unsigned long pstate)
{
    if (pstate_of(host, pstate, __func__)->speed == 0)
        die("rank %d: pstate %lu has no speed, so no rank can run in it", process_current->index,
            pstate);

    struct process *self = enter(host, __func__);
    OBSERVE(pstate_set((struct rank *)self, (uint32_t)pstate));
    cpu_set_pstate(self->cpu, self->thread.clock, (uint32_t)pstate);
    burst_resume(self);
}

EXPORTED double smpi_host_get_consumed_energy(const struct smpi_host *host)
{
    if (!(settings.plugins & PLUGIN_HOST_ENERGY))
        die("%s needs --cfg=plugin:host_energy", __func__);

    struct process *self = enter(host, __func__);
    double joules = meter_read(meter_of(self->cpu->host), self->thread.clock);
    burst_resume(self);
    return joules;
}
