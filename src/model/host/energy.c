#include "model/host/energy.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/message.h"
#include "model/machine.h"
#include "model/network/watched_links.h"
#include "platform/profile.h"
#include "settings/settings.h"

#include <math.h>

struct meter {
    const struct host_spec *spec;
    struct host_traits traits;
    double counted_at, joules;
    int bursts;
    bool has_computed;
};

static struct map meters;

static struct meter new_meter(uint32_t host)
{
    const struct host_traits *traits = platform_host_traits(machine, host);

    return (struct meter){.spec = platform_host(machine, host),
                          .traits = traits ? *traits : (struct host_traits){0}};
}

struct meter *meter_of(uint32_t host)
{
    void **slot = map_slot(&meters, &host, sizeof host);

    if (!*slot) {
        struct meter meter = new_meter(host);
        *slot = duplicate(&meter, 1, sizeof meter);
    }
    return *slot;
}

static struct stretch power_at(const struct meter *meter, double date)
{
    const struct wattage *wattage = &meter->spec->wattage;
    struct stretch state = profile_at(meter->traits.state, date, 1);

    if (state.value == 0 || meter->bursts == 0)
        return (struct stretch){state.value == 0 ? wattage->off : wattage->idle, state.until};

    struct stretch speed = profile_at(meter->traits.speed, date, 1);
    double load = fmin(1, speed.value * fmin(1, (double)meter->bursts / meter->spec->cores));
    double watts = wattage->least + load * (wattage->full - wattage->least);
    return (struct stretch){load > 0 ? watts : wattage->idle, fmin(state.until, speed.until)};
}

double meter_read(struct meter *meter, double date)
{
    while (meter->counted_at < date) {
        struct stretch power = power_at(meter, meter->counted_at);
        double end = fmin(date, power.until);
        meter->joules += power.value * (end - meter->counted_at);
        meter->counted_at = end;
    }
    return meter->joules;
}

void meter_count_bursts(struct meter *meter, double date, int change)
{
    meter_read(meter, date);
    meter->bursts += change;
    meter->has_computed = true;
}

void meter_set_pstate(struct meter *meter, double date, const struct host_spec *spec)
{
    meter_read(meter, date);
    meter->spec = spec;
}

/* The lines are worded as SimGrid's, which scripts look for. */
static void report_hosts(double end)
{
    char name[LONGEST_HOST_NAME + 1];
    double used = 0;
    double unused = 0;
    uint32_t unknown = 0;

    for (uint32_t host = 0; host < platform_host_count(machine); host++) {
        if (!platform_host(machine, host)->wattage.is_given) {
            unknown++;
            continue;
        }
        const struct meter *kept = map_get(&meters, &host, sizeof host);
        struct meter meter = kept ? *kept : new_meter(host);
        double joules = meter_read(&meter, end);
        *(meter.has_computed ? &used : &unused) += joules;
        platform_host_name(machine, host, name, sizeof name);
        say("Energy consumption of host %s: %f Joules", name, joules);
    }
    if (unknown > 0)
        warn("the total leaves out %u of the %u hosts, for want of the property wattage_per_state",
             unknown, platform_host_count(machine));
    say("Total energy consumption: %f Joules (used hosts: %f Joules; unused/idle hosts: %f)",
        used + unused, used, unused);
}

static void report_links(double end)
{
    char name[LONGEST_LINK_NAME + 1];
    struct link_traits *const *links = NULL;
    size_t count = platform_watched_links(machine, &links);
    bool has_any = false;
    double total = 0;

    for (size_t i = 0; i < count; i++) {
        const struct wattage *wattage = &links[i]->wattage;
        if (!wattage->is_given)
            continue;
        double joules = wattage->idle * end +
                        (wattage->full - wattage->idle) * link_busy_seconds(links[i]->link);
        has_any = true;
        total += joules;
        platform_link_name(machine, links[i]->link, name, sizeof name);
        say("Energy consumption of link '%s': %f Joules", name, joules);
    }
    if (!has_any)
        warn("no link has the property wattage_range");
    say("Total energy over all links: %f", total);
}

void energy_report(double end)
{
    if (settings.plugins & PLUGIN_HOST_ENERGY)
        report_hosts(end);
    if (settings.plugins & PLUGIN_LINK_ENERGY)
        report_links(end);
}
