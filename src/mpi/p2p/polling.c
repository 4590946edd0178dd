#include "mpi/p2p/polling.h"

#include "base/settings.h"
#include "mpi/observers.h"
#include "mpi/p2p/internal.h"

#include <math.h>

/* After this many looks that cost nothing, time must pass, or a polling loop would never end. */
enum {
    FREE_LOOKS = 1000
};

/* How much each later look then takes, as a share of the time that the loop has lasted. */
static const double SPIN_SHARE = 1e-4;

struct polling {
    long failures[POLL_KINDS];
    long free_looks; /* of any kind, since the clock last moved by itself */
    double spinning_since, looked_at;
};

static struct polling *polling_of(struct rank *self)
{
    return rank_part(self, PART_POLLING, sizeof(struct polling));
}

static void look_for_free(struct thread *thread, struct polling *polling)
{
    if (thread->clock != polling->looked_at) {
        polling->free_looks = 0;
        polling->spinning_since = thread->clock;
    }
    if (++polling->free_looks > FREE_LOOKS)
        thread->clock +=
            fmax(settings.time_precision, SPIN_SHARE * (thread->clock - polling->spinning_since));
    polling->looked_at = thread->clock;
}

void poll_begin(struct rank *self, enum poll_kind kind)
{
    struct process *process = &self->process;
    struct polling *polling = polling_of(self);
    double start = process->thread.clock;
    double seconds =
        kind == POLL_IPROBE ? settings.iprobe_time * settings.iprobe_cpu_usage : settings.test_time;

    if (settings.grow_injected_times)
        seconds *= (double)(polling->failures[kind] + 1);
    if (seconds <= 0)
        look_for_free(&process->thread, polling);
    else if (kind == POLL_IPROBE)
        cpu_execute(process->cpu, &process->thread, seconds * process->cpu->spec->speed);
    else
        process->thread.clock += fmax(seconds, settings.time_precision);
    OBSERVE(polled(self, kind, polling->failures[kind], process->thread.clock - start));
    thread_catch_up(&process->thread);
}

void poll_end(struct rank *self, enum poll_kind kind, bool succeeded)
{
    struct polling *polling = polling_of(self);

    polling->failures[kind] = succeeded ? 0 : polling->failures[kind] + 1;
}

void poll_begin_test(struct rank *self)
{
    poll_begin(self, POLL_TEST);
}

void poll_end_test(struct rank *self, bool succeeded)
{
    poll_end(self, POLL_TEST, succeeded);
}
