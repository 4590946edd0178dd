#include "model/failure.h"

#include "base/heap.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/message.h"
#include "engine/engine.h"
#include "model/machine.h"

enum {
    RANKS_TEXT_SIZE = 128
};

struct watched_host {
    struct heap_node in_outages;
    uint32_t host;
    const struct profile *state;
};

bool (*failure_name_ranks)(uint32_t host, char *text, size_t size);

static struct map watched_hosts;
static struct heap outages;

/* One event serves all hosts, so that it can tell when nothing else is left to happen. */
static struct event next_outage;

static void on_outage_date(struct event *event);

static void plan_next_outage(void)
{
    event_cancel(&next_outage);
    if (outages.count > 0)
        event_schedule(&next_outage, heap_least_key(&outages), on_outage_date);
}

static void strike(struct event *event)
{
    char name[LONGEST_HOST_NAME + 1];
    char ranks[RANKS_TEXT_SIZE];

    (void)event;
    /* The job has ended, or is in a deadlock that this failure did not cause. */
    if (engine_next_date() == INFINITY)
        return;

    const struct watched_host *failed =
        CONTAINER_OF(heap_pop(&outages), struct watched_host, in_outages);
    platform_host_name(machine, failed->host, name, sizeof name);
    if (failure_name_ranks(failed->host, ranks, sizeof ranks))
        die("at %.9g s host %s fails (profile %s), which kills %s and ends the job", engine_now,
            name, failed->state->origin, ranks);
    plan_next_outage();
}

static void on_outage_date(struct event *event)
{
    event_schedule_last(event, strike);
}

void failure_watch_host(uint32_t host, struct profile *state)
{
    struct watched_host **slot =
        (struct watched_host **)map_slot(&watched_hosts, &host, sizeof host);
    struct watched_host watched = {.host = host, .state = state};

    if (*slot && heap_holds(&(*slot)->in_outages))
        return;
    if (!*slot)
        *slot = duplicate(&watched, 1, sizeof watched);

    double date = profile_next_outage(state, engine_now);
    if (date == engine_now) {
        char name[LONGEST_HOST_NAME + 1];
        platform_host_name(machine, host, name, sizeof name);
        die("at %.9g s a rank cannot start on host %s, which is off (profile %s)", date, name,
            state->origin);
    }
    if (date < INFINITY) {
        heap_set(&outages, &(*slot)->in_outages, date);
        plan_next_outage();
    }
}

static void say_end(const char *preposition, uint32_t host)
{
    char name[LONGEST_HOST_NAME + 1];
    char ranks[RANKS_TEXT_SIZE];

    platform_host_name(machine, host, name, sizeof name);
    say("  %s host %s, which has %s", preposition, name,
        failure_name_ranks(host, ranks, sizeof ranks) ? ranks : "no rank left");
}

void failure_of_link(uint32_t link, const char *trouble, const struct profile *profile,
                     uint32_t source_host, uint32_t destination_host)
{
    char name[LONGEST_LINK_NAME + 1];

    platform_link_name(machine, link, name, sizeof name);
    complain("at %.9g s link %s %s (profile %s), which ends the job: it must carry a message",
             engine_now, name, trouble, profile->origin);
    say_end("from", source_host);
    say_end("to", destination_host);
    stop(1);
}
