#include "workers/legs.h"

#include "base/memory.h"
#include "compute/glance.h"
#include "compute/pace/backing.h"
#include "process/copies/copies.h"
#include "process/life.h"
#include "settings/settings.h"

#include <errno.h>
#include <signal.h>

enum {
    SIGNAL_STACK_BYTES = 1 << 20
};

/* One for each worker. */
static struct instruments {
    _Alignas(CACHE_LINE) struct stopwatch watch;
    struct gauge gauge;
    struct backing backing;
} * instruments;

void legs_start(size_t worker_count)
{
    instruments = reserve_zeroed(worker_count, sizeof *instruments);
}

void leg_renew_signal_stack(void)
{
    stack_t stack = {.ss_sp = reserve_zeroed(1, SIGNAL_STACK_BYTES), .ss_size = SIGNAL_STACK_BYTES};

    sigaltstack(&stack, NULL);
}

/* Not inlined, as the variables move with the thread pointer. */
static __attribute__((noinline)) void mark_away(struct image_lane *lane, void *heap)
{
    heap_thread_pointer = heap;
    lane_away = lane;
    on_simulation_thread = !lane;
}

void leg_run(struct crew_job *job)
{
    struct outing *outing = CONTAINER_OF(job, struct outing, job);
    struct image_lane *lane = outing->process->image->lane;
    void *own_pointer = thread_pointer_now();
    struct registers host;

    outing->host = &host;
    thread_pointer_move(lane->thread_pointer);
    mark_away(lane, own_pointer);
    context_host(&outing->process->thread.context, &host);
    mark_away(NULL, spare_thread_pointer);
    thread_pointer_move(own_pointer);
    outing->host = NULL;
    if (outing->has_taken_signal_stack)
        leg_renew_signal_stack();
    outing->has_taken_signal_stack = false;
}

void leg_begin(struct outing *outing)
{
    struct process *self = outing->process;
    int own_errno = errno;

    self->in_program = false;
    self->thread.state = THREAD_AWAY;
    context_leave_for_host(&self->thread.context);

    struct instruments *own = &instruments[outing->job.member];
    if (outing->bytes_to_fetch > 0)
        burst_cache_rules->fetch(self, outing->bytes_to_fetch);
    outing->bytes_to_fetch = 0;
    errno = own_errno;
    atomic_store_explicit(&outing->strain_at_start, own->gauge.strain, memory_order_relaxed);
    stopwatch_start_own(&own->watch);
    atomic_store_explicit(&outing->cpu_time_at_start, stopwatch_cpu_time_at_start(&own->watch),
                          memory_order_relaxed);
}

void leg_discount(const struct outing *outing, double seconds)
{
    if (lane_away)
        stopwatch_discount_own(&instruments[outing->job.member].watch, seconds);
    else
        stopwatch_discount(seconds);
}

bool leg_glance(double *now)
{
    int64_t pause = stopwatch_pause();
    struct process *self = lane_away->image->resident;
    const struct outing *outing = self->outing;
    struct stopwatch *watch = &instruments[outing->job.member].watch;
    bool is_glance =
        glance_at_clock(self, outing->burst.spent + stopwatch_until(watch, pause), now);

    stopwatch_go_on(watch, pause);
    return is_glance;
}

void leg_end(void)
{
    struct process *self = lane_away->image->resident;
    struct outing *outing = self->outing;
    struct instruments *own = &instruments[outing->job.member];
    int own_errno = errno;

    outing->cpu_time_at_start = INFINITY;

    double seconds = stopwatch_stop_own(&own->watch);
    outing->leg = settings.corrects_pace ? gauge_stint(&own->gauge, seconds)
                                         : (struct stint){.seconds = seconds};
    backing_prepare(outing->job.member == CHIEF ? &backing_at_home : &own->backing, seconds);
    context_leave_host(&self->thread.context, outing->host);

    self->in_program = true;
    errno = own_errno;
    stopwatch_start();
    stopwatch_add(outing->burst.spent);
}
