/* Work that the program declares, and the code that it keeps from being measured. */
#include "base/message.h"
#include "compute/burst.h"
#include "process/life.h"
#include "smpi_extensions.h"

#include <math.h>

static struct process *caller_of(const char *function, double amount)
{
    if (!on_simulation_thread || !process_current)
        die("%s was called outside any rank", function);
    if (!(amount >= 0 && isfinite(amount)))
        die("rank %d: %s was given %g, which is not an amount of work", process_current->index,
            function, amount);
    return process_current;
}

static void execute(struct process *self, double flops)
{
    if (!burst_interrupt()) {
        /* A callback cannot wait for a core. */
        process_delay(self, flops / self->cpu->spec->speed);
        return;
    }
    burst_pay(self, &(struct burst_record){.flops = flops,
                                           .cpu_seconds = flops / burst_reference_speed()});
    burst_begin(self);
}

EXPORTED void smpi_execute_flops(double flops)
{
    execute(caller_of(__func__, flops), flops);
}

EXPORTED void smpi_execute_flops_benched(double flops)
{
    execute(caller_of(__func__, flops), flops);
}

EXPORTED void smpi_execute(double seconds)
{
    execute(caller_of(__func__, seconds), burst_flops(seconds));
}

EXPORTED void smpi_execute_benched(double seconds)
{
    struct process *self = caller_of(__func__, seconds);

    execute(self, seconds * self->cpu->spec->speed);
}

static void set_unbenched(bool is_unbenched)
{
    struct process *self = burst_interrupt();

    if (!self)
        return;
    self->is_unbenched = is_unbenched;
    burst_choose_timing(self);
    burst_begin(self);
}

EXPORTED void smpi_bench_begin(void)
{
    set_unbenched(false);
}

EXPORTED void smpi_bench_end(void)
{
    set_unbenched(true);
}
