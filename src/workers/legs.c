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
    struct gauge gauge; /* but for the chief */
} * instruments;

static struct stopwatch *watch_of(const struct outing *outing)
{
    return &instruments[outing->job.member].watch;
}

static struct gauge *gauge_of(const struct outing *outing)
{
    size_t member = outing->job.member;

    return member == CHIEF ? &gauge_at_home : &instruments[member].gauge;
}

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

    if (outing->bytes_to_fetch > 0)
        burst_cache_rules->fetch(self, outing->bytes_to_fetch);
    outing->bytes_to_fetch = 0;
    errno = own_errno;
    atomic_store_explicit(&outing->strain_at_start, gauge_of(outing)->strain, memory_order_relaxed);
    stopwatch_start_own(watch_of(outing));
    atomic_store_explicit(&outing->cpu_time_at_start, stopwatch_cpu_time_at_start(watch_of(outing)),
                          memory_order_relaxed);
}

bool leg_is_under_way(const struct outing *outing)
{
    return outing->cpu_time_at_start != INFINITY;
}

/* Nor may the engine take the pause for the burst's progress. */
struct leg_pause leg_pause(struct outing *outing)
{
    return (struct leg_pause){stopwatch_cpu_time(),
                              atomic_exchange(&outing->cpu_time_at_start, INFINITY)};
}

void leg_go_on(struct outing *outing, struct leg_pause pause)
{
    double seconds = stopwatch_cpu_time() - pause.since;

    stopwatch_discount_own(lane_away ? watch_of(outing) : stopwatch_at_home(), seconds);
    outing->cpu_time_at_start = pause.leg_start + seconds;
}

bool leg_glance(double *now)
{
    int64_t pause = stopwatch_pause();
    struct process *self = lane_away->image->resident;
    const struct outing *outing = self->outing;

    return glance_in_pause(self, watch_of(outing), pause, outing->burst.spent, now);
}

void leg_end(void)
{
    struct process *self = lane_away->image->resident;
    struct outing *outing = self->outing;
    int own_errno = errno;

    outing->cpu_time_at_start = INFINITY;

    double seconds = stopwatch_stop_own(watch_of(outing));
    outing->leg = settings.corrects_pace ? gauge_stint(gauge_of(outing), seconds)
                                         : (struct stint){.seconds = seconds};
    backing_after_stint(outing->leg);
    context_leave_host(&self->thread.context, outing->host);

    self->in_program = true;
    errno = own_errno;
    stopwatch_start();
    stopwatch_add(outing->burst.spent);
}
