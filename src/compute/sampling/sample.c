/* Sampled blocks: run and measured a few times, then skipped and charged their cost. */
#include "compute/sampling/sample.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/message.h"
#include "compute/burst.h"
#include "compute/sampling/report.h"
#include "process/life.h"
#include "settings/settings.h"
#include "smpi_extensions.h"

enum {
    EVERY_RANK = -1
};

/* One rank's visits to a place. */
struct visitor {
    uint64_t visits;
    uint64_t granted; /* that it may skip before it asks again */
    struct cost cost; /* of each of those */
};

static struct map places;

/* The innermost block that each process is in, by its index. */
static struct map open_blocks;

static struct smpi_sample_place *find_place(int owner, const struct smpi_sample *visit)
{
    static char *key;
    static size_t capacity;
    const int numbers[] = {owner, visit->smpi_line};
    const char *tag = visit->smpi_tag ? visit->smpi_tag : "";
    size_t length = sizeof numbers + strlen(visit->smpi_file) + 1 + strlen(tag) + 1;

    if (!key || length > capacity) {
        key = reallocate(key, length, 1);
        capacity = length;
    }
    stpcpy(stpcpy(mempcpy(key, numbers, sizeof numbers), visit->smpi_file) + 1, tag);

    void **slot = map_slot(&places, key, length);
    if (!*slot) {
        *slot = allocate_zeroed(1, sizeof(struct smpi_sample_place));
        ((struct smpi_sample_place *)*slot)->drift.is_shared = owner == EVERY_RANK;
        sample_report_enrol(*slot, visit->smpi_file, visit->smpi_line, tag);
    }
    return *slot;
}

static void **innermost_block(const struct process *self)
{
    return map_slot(&open_blocks, &self->index, sizeof self->index);
}

void (*sample_check_function)(struct process *self, const char *name);

void sample_refuse_call(struct process *self, const char *name)
{
    const struct smpi_sample *visit = *innermost_block(self);

    if (sample_check_function)
        sample_check_function(self, name);
    if (!visit)
        return;
    die_at(visit->smpi_file, visit->smpi_line,
           "rank %d called %s inside this sampled block. The block is skipped once it has been "
           "measured, so move the call out of it",
           self->index, name);
}

static struct visitor *visitor_of(struct smpi_sample_place *place, const struct process *self)
{
    size_t index = place->drift.is_shared ? (size_t)self->index : 0;

    place->visitors =
        make_zeroed_room(place->visitors, index, &place->visitor_capacity, sizeof *place->visitors);
    return &place->visitors[index];
}

static struct drift_budget budget_of(const struct smpi_sample_place *place)
{
    return (struct drift_budget){place->runs, place->runs + place->skipped_runs,
                                 place->visitor_count};
}

static double seconds_of(const struct process *self, struct cost cost)
{
    return cost.flops / self->cpu->spec->speed + cost.sleep;
}

/* Charges the visits that the macro has skipped, by counting `smpi_skipped` up towards zero. */
static void settle(struct process *self, struct smpi_sample *visit)
{
    struct smpi_sample_place *place = visit->smpi_place;
    struct visitor *visitor = visitor_of(place, self);
    uint64_t skipped = visitor->granted + visit->smpi_skipped;
    struct cost cost = {(double)skipped * visitor->cost.flops,
                        (double)skipped * visitor->cost.sleep};
    double began = self->thread.clock;

    visit->smpi_skipped = 0;
    if (visitor->granted == 0)
        return;
    visitor->granted = 0;
    visitor->visits += skipped;
    place->skipped_runs += (double)skipped;
    place->all_seconds += seconds_of(self, cost);
    burst_choose_timing(self);
    burst_charge(self, cost.flops);
    process_sleep(self, cost.sleep);
    sample_report_charge(place->site, self->index, self->thread.clock - began, true);
}

/* NULL if the block must run. */
static const struct drift_span *find_span(const struct smpi_sample *visit,
                                          const struct visitor *visitor)
{
    struct smpi_sample_place *place = visit->smpi_place;

    if (place->drift.count == 0 && settings.skips_samples &&
        statistics_suffice(&place->seconds, visit->smpi_iters, visit->smpi_threshold)) {
        place->latest_check = place->seconds.mean;
        drift_start(&place->drift, visitor->visits,
                    (struct cost){place->flops.mean, place->sleep.mean}, budget_of(place),
                    settings.checks_samples && visit->smpi_threshold > 0);
    }
    return drift_span_at(&place->drift, visitor->visits);
}

/* In a callback or another thread than the main one, the block simply runs. */
EXPORTED int smpi_sample_start(struct smpi_sample *visit)
{
    struct process *self = process_running();

    if (!self || self->thread.borrower || !burst_interrupt())
        return 1;
    if (!visit->smpi_place)
        visit->smpi_place = find_place(visit->smpi_is_global ? EVERY_RANK : self->index, visit);
    settle(self, visit);

    struct visitor *visitor = visitor_of(visit->smpi_place, self);
    visit->smpi_place->visitor_count += visitor->visits == 0;

    const struct drift_span *span = find_span(visit, visitor);
    if (span) {
        visitor->granted = span->end - visitor->visits;
        visitor->cost = span->cost;
        visit->smpi_skipped = 1 - visitor->granted;
        /* The cost covers the loop's header too, so nothing is measured while it is skipped. */
        self->is_timed = false;
    } else {
        visit->smpi_flops_before = self->flops_done;
        visit->smpi_sleep_before = self->seconds_slept;
        visit->smpi_outer = *innermost_block(self);
        *innermost_block(self) = visit;
        self->open_samples++;
        burst_choose_timing(self);
    }
    burst_begin(self);
    return !span;
}

static void add_sample(struct smpi_sample_place *place, const struct process *self,
                       struct cost cost)
{
    uint64_t visit = visitor_of(place, self)->visits++;
    double seconds = seconds_of(self, cost);

    place->runs++;
    place->all_seconds += seconds;
    sample_report_charge(place->site, self->index, seconds, false);
    if (place->drift.count == 0) {
        statistics_add(&place->flops, cost.flops);
        statistics_add(&place->sleep, cost.sleep);
        statistics_add(&place->seconds, seconds);
        return;
    }

    double visits = (double)drift_check(&place->drift, visit, cost, budget_of(place));
    double doubt = visits * (seconds - place->latest_check);
    place->squared_doubt += doubt * doubt / 2;
    place->latest_check = seconds;
}

/* Whatever the block was charged counts, be it for an inner block that was skipped. */
EXPORTED void smpi_sample_stop(struct smpi_sample *visit)
{
    struct process *self = process_running();

    visit->smpi_is_running = 0;
    if (!visit->smpi_place || !self)
        return;

    double last_burst = 0;
    /* What it waits for memory is part of its cost, and is known only once it is charged. */
    if (burst_compete)
        burst_end(self);
    else if (self->is_timed)
        last_burst = burst_measure(self);
    double earlier = (self->flops_done - visit->smpi_flops_before) * burst_speedup(self);
    self->in_program = false;
    add_sample(visit->smpi_place, self,
               (struct cost){earlier + last_burst, self->seconds_slept - visit->smpi_sleep_before});

    *innermost_block(self) = visit->smpi_outer;
    self->open_samples--;
    burst_choose_timing(self);
    burst_charge(self, last_burst);
    burst_begin(self);
}

EXPORTED void smpi_sample_leave(struct smpi_sample *visit)
{
    if (visit->smpi_is_running)
        smpi_sample_stop(visit);
    visit->smpi_is_over = 1;

    struct process *self = process_running();
    if (!self || !visit->smpi_place || visitor_of(visit->smpi_place, self)->granted == 0)
        return;

    self = burst_interrupt();
    if (self)
        settle(self, visit);
    burst_resume(self);
}
