/* Sampled blocks: run and measured a few times, then skipped and charged their mean. */
#include "base/map.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/settings.h"
#include "compute/burst.h"
#include "compute/sample_report.h"
#include "process/life.h"
#include "smpi_extensions.h"

enum {
    EVERY_RANK = -1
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
        sample_report_enrol(*slot, visit->smpi_file, visit->smpi_line, tag);
    }
    return *slot;
}

static void **innermost_block(const struct process *self)
{
    return map_slot(&open_blocks, &self->index, sizeof self->index);
}

void sample_refuse_call(const struct process *self, const char *name)
{
    const struct smpi_sample *visit = *innermost_block(self);

    die_at(visit->smpi_file, visit->smpi_line,
           "rank %d called %s inside this sampled block. The block is skipped once it has been "
           "measured, so move the call out of it",
           self->index, name);
}

/* In a callback or another kernel thread, the block simply runs. */
EXPORTED int smpi_sample_start(struct smpi_sample *visit)
{
    struct process *self = burst_interrupt();

    if (!self)
        return 1;
    if (!visit->smpi_place)
        visit->smpi_place = find_place(visit->smpi_is_global ? EVERY_RANK : self->index, visit);
    if (settings.skips_samples &&
        statistics_suffice(&visit->smpi_place->seconds, visit->smpi_iters, visit->smpi_threshold)) {
        /* The mean covers the loop's header too, so nothing is measured until the loop ends. */
        visit->smpi_skipped = 1;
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
    return !visit->smpi_skipped;
}

/* Whatever the block was charged counts, be it for an inner block that was skipped. */
EXPORTED void smpi_sample_stop(struct smpi_sample *visit)
{
    struct smpi_sample_place *place = visit->smpi_place;
    struct process *self = process_running();

    visit->smpi_is_running = 0;
    if (!place || !self)
        return;

    double last_burst = self->is_timed ? burst_measure(self) : 0;
    double flops = self->flops_done - visit->smpi_flops_before + last_burst;
    double sleep = self->seconds_slept - visit->smpi_sleep_before;
    double seconds = flops / self->cpu->spec->speed + sleep;
    self->in_program = false;
    statistics_add(&place->flops, flops);
    statistics_add(&place->sleep, sleep);
    statistics_add(&place->seconds, seconds);
    sample_report_charge(place, self->index, seconds, false);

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
    if (!visit->smpi_skipped)
        return;

    double runs = (double)visit->smpi_skipped;
    struct process *self = burst_interrupt();
    visit->smpi_skipped = 0;
    if (!self)
        return;

    struct smpi_sample_place *place = visit->smpi_place;
    double began = self->thread.clock;
    burst_choose_timing(self);
    burst_charge(self, runs * place->flops.mean);
    process_sleep(self, runs * place->sleep.mean);
    place->skipped_runs += runs;
    sample_report_charge(place, self->index, self->thread.clock - began, true);
    burst_begin(self);
}
