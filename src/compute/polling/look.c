#include "compute/polling/look.h"

#include "base/memory.h"
#include "compute/burst.h"
#include "compute/glance.h"
#include "compute/polling/loops.h"
#include "process/threads/pthreads.h"
#include "settings/settings.h"

#include <limits.h>
#include <math.h>
#include <sys/param.h>

enum {
    /* After this many looks at one date, time must pass, or their loop would never end. */
    FREE_LOOKS = 1000,
    /* A process that only watches its clock must still let the others run, and perhaps abort. */
    READINGS_PER_TURN = 4096,
    CLOSE_READINGS_BEFORE_GLANCES = 64,
    COSTLY_SWAP_BYTES = 64 << 10,
};

/* Seconds. */
static const double LEAST_COST = 1e-8;
static const double WORKING_BURST = 2e-6;
static const double CLOSE_READING = 8e-6;
static const double LONGEST_LEAD = 5e-6;

bool pollers_exist;
uint64_t poll_news;

static uint64_t polls_until_call;
static void (*due_function)(void);

static struct looking *looking_of(struct process *self)
{
    if (UNLIKELY(!self->looking)) {
        self->looking = pool_take(sizeof *self->looking);
        *self->looking = (struct looking){.credit = FIRST_CREDIT};
    }
    return self->looking;
}

static void break_streak(struct looking *looking)
{
    looking->streak = 0;
    looking->streak_flops = 0;
}

static void take_news(struct looking *looking)
{
    break_streak(looking);
    if (looking->loops)
        loops_leave(looking->loops);
}

static void count_looks(struct looking *looking, unsigned count)
{
    looking->looks += count;
    looking->streak += MIN(count, UINT_MAX - looking->streak);
    looking->credit += MIN((long)count, MAX(MOST_CREDIT - looking->credit, 0));
}

/* Returns how many there were. */
static unsigned count_glances(struct process *self)
{
    struct looking *looking = self->looking;
    unsigned count = self->glances ? glances_collect(self) : 0;

    if (count > 0) {
        count_looks(looking, count);
        looking->looks_at_latest_reading = looking->looks;
        looking->flops_at_latest_end += count * settings.wtime_time * self->cpu->spec->speed;
    }
    return count;
}

double look_begin(struct process *self, double seconds)
{
    struct looking *looking = looking_of(self);

    /* A burst that is stepped cannot be measured. */
    if (UNLIKELY(self->is_studied) && settings.simulate_computation)
        burst_charge(self, looking->streak_flops / MAX(looking->streak, 1));

    bool starts_streak = looking->streak == 0;
    unsigned glances = count_glances(self);
    double flops = self->flops_done - looking->flops_at_latest_end;
    looking->streak_flops += flops;
    if (flops > (glances + 1) * WORKING_BURST * burst_reference_speed() && !self->is_studied)
        break_streak(looking);

    if (starts_streak || looking->streak == 0)
        looking->streak_start = self->thread.clock;

    if (seconds > 0)
        return fmax(seconds, settings.time_precision);
    looking->free_looks =
        self->thread.clock == looking->latest_end ? MIN(looking->free_looks, FREE_LOOKS) + 1 : 1;
    return looking->free_looks > FREE_LOOKS ? fmax(LEAST_COST, settings.time_precision) : 0;
}

bool look_may_lead(const struct process *self)
{
    const struct looking *looking = self->looking;
    double waited = self->thread.clock - looking->streak_start;

    if (self->image->data.store_size < COSTLY_SWAP_BYTES ||
        (looking->loops && loops_is_in_one(looking->loops)))
        return false;
    return self->thread.clock - engine_now < fmin(NAP_SHARE * waited, LONGEST_LEAD);
}

double look_linger(struct process *self, enum look_kind kind)
{
    struct looking *looking = self->looking;

    look_excuse_call(self);
    count_looks(looking, 1);
    if ((int)kind & POLLS) {
        pollers_exist = true;
        looking->vain_polls++;
        if (UNLIKELY(--polls_until_call == 0))
            due_function();
    }
    if (looking->loops || looking->streak >= LOOKS_BEFORE_STUDY)
        return loops_consider(self, (int)kind);
    return 0;
}

void look_end(struct process *self, bool has_found)
{
    struct looking *looking = self->looking;

    looking->latest_end = self->thread.clock;
    looking->flops_at_latest_end = self->flops_done;
    looking->bursts_at_latest_end = self->pace.count;
    if (has_found) {
        poll_news++;
        take_news(looking);
    }
    if (UNLIKELY(looking->close_readings == CLOSE_READINGS_BEFORE_GLANCES))
        glances_allow(self, loops_spare_looks(looking));
}

static double look_alone(struct process *self, enum look_kind kind)
{
    double cost = look_begin(self, settings.wtime_time);
    struct looking *looking = self->looking;

    if (looking->looks - looking->looks_at_latest_turn >= READINGS_PER_TURN ||
        process_is_in_lockstep(self)) {
        looking->looks_at_latest_turn = looking->looks;
        thread_catch_up(&self->thread);
    }
    look_linger(self, kind);

    double now = self->thread.clock;
    self->thread.clock += cost;
    /* It counts as computation, so that a busy wait on a CPU clock ends too. */
    self->flops_done += cost * self->cpu->spec->speed;
    look_end(self, false);
    return now;
}

static void note_reading(const struct process *self, struct looking *looking)
{
    double flops = self->flops_done - looking->flops_at_latest_end;
    bool is_close = (uint16_t)(self->pace.count - looking->bursts_at_latest_end) == 1 &&
                    flops < CLOSE_READING * burst_reference_speed();

    if (looking->close_readings < CLOSE_READINGS_BEFORE_GLANCES)
        looking->close_readings = is_close ? looking->close_readings + 1 : 0;
}

double look_at_clock(struct process *self)
{
    note_reading(self, looking_of(self));

    double now = look_alone(self, LOOK_AT_CLOCK);

    self->looking->looks_at_latest_reading = self->looking->looks;
    return now;
}

void look_yield(struct process *self)
{
    look_alone(self, LOOK_AT_NOTHING);
}

static void disturb_thread(struct process *process, void *unused)
{
    (void)unused;
    if (process->looking)
        take_news(process->looking);
    if (process->is_napping)
        thread_resume(thread_itself(&process->thread));
}

void look_disturb_slowly(struct process *process)
{
    poll_news++;
    pthreads_each(process, disturb_thread, NULL);
}

struct poll_record look_record(const struct process *process)
{
    const struct looking *looking = process->looking;

    if (!looking)
        return (struct poll_record){0};
    const struct loops *loops = looking->loops;
    return (struct poll_record){.vain_polls = looking->vain_polls,
                                .latest_end = looking->latest_end,
                                .works = loops && loops_saw_work(loops),
                                .naps = loops && loops_is_in_one(loops)};
}

void look_forget(struct process *self)
{
    if (!self->looking)
        return;
    if (self->looking->loops)
        loops_destroy(self);
    pool_give(self->looking, sizeof *self->looking);
    self->looking = NULL;
}

void look_call_after(uint64_t vain_polls, void (*function)(void))
{
    polls_until_call = vain_polls;
    due_function = function;
}
