/* The dates of glances, on a stopwatch that is set by hand. */
#include "unit.h"

#include "compute/glance.h"
#include "process/life.h"
#include "process/threads/pthreads.h"

#include <stdlib.h>

/* In place of the simulation, none of which runs. */
_Thread_local bool on_simulation_thread;
struct process *process_current;
struct thread *thread_running;
bool processes_share_memory;

double burst_scale(const struct process *self)
{
    (void)self;
    return 1;
}

static double other_thread_is_due_at;

bool pthreads_rest_until(const struct process *process, double date)
{
    (void)process;
    return other_thread_is_due_at > date;
}

static const struct host_spec host = {.speed = 1e9};
static struct cpu cpu = {.spec = &host};

/* The simulated seconds since the burst began, at a glance so many real ones into it. */
static double glance_after(struct process *self, double seconds)
{
    int64_t pause = stopwatch_pause();
    struct stopwatch watch = {.started_at = pause};
    double now = 0;

    glances_allow(self, 1);
    assert_true(glance_in_pause(self, &watch, pause, seconds, &now));
    return now - self->thread.clock;
}

/* After a burst of 40 us that has moved the clock by `seconds`: what a glance then makes of 10. */
static double rate_after(double seconds, double overcharge)
{
    struct process self = {.cpu = &cpu, .is_timed = true};
    struct burst_record burst = {.flops = 40e3, .cpu_seconds = 40e-6, .overcharge = overcharge};

    assert_close(glance_after(&self, 40e-6), 40e-6, 1e-6);
    glances_price(&self, &burst);
    self.thread.clock += seconds;
    glances_settle(&self, &burst);

    double rate = glance_after(&self, 10e-6) / 10e-6;
    free(self.glances);
    return rate;
}

static void glances_follow_a_stall(void **state)
{
    (void)state;
    assert_close(rate_after(40e-6, 0), 1, 1e-6);
    assert_close(rate_after(200e-6, 0), 1 + (5 - 1) / 4.0, 1e-6);
}

static void glances_ignore_a_broken_promise(void **state)
{
    (void)state;
    assert_close(rate_after(900e-6, 860e-6), 1, 1e-6);
}

static void glances_end_when_another_thread_is_due(void **state)
{
    struct process self = {.cpu = &cpu, .is_timed = true, .has_threads = true};
    int64_t pause = stopwatch_pause();
    double now = 0;

    (void)state;
    other_thread_is_due_at = 30e-6;
    assert_close(glance_after(&self, 20e-6), 20e-6, 1e-6);
    glances_allow(&self, 1);
    assert_false(
        glance_in_pause(&self, &(struct stopwatch){.started_at = pause}, pause, 40e-6, &now));
    free(self.glances);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(glances_follow_a_stall),
        cmocka_unit_test(glances_ignore_a_broken_promise),
        cmocka_unit_test(glances_end_when_another_thread_is_due),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
