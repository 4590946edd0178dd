#include "mpi/work/work.h"

#include "base/memory.h"
#include "compute/burst.h"
#include "model/node/traffic.h"
#include "mpi/work/prices.h"
#include "settings/settings.h"

#include <sys/param.h>

enum {
    /* Packing less takes about as long as reading the stopwatch. */
    LEAST_MEASURED = 1024,
    STAGE_SIZE = 1 << 20,
    /* A copy of more would cost memory, and seldom be quicker than packing it again. */
    MOST_KEPT = 64 << 10
};

static bool is_measured(const struct rank *owner)
{
    return settings.simulate_computation && !owner->process.is_unbenched;
}

static double seconds_for(const struct rank *owner, double flops)
{
    return flops / owner->process.cpu->spec->speed;
}

static bool needs_packing(const struct buffer *data, MPI_Count bytes)
{
    return settings.charges_inner_work && !is_contiguous(data->type, bytes);
}

/* Where we have to look up each run, our own time says nothing of a real library's. */
static bool can_measure_packing(const struct rank *owner, const struct buffer *data,
                                MPI_Count bytes)
{
    return is_measured(owner) && bytes >= LEAST_MEASURED && !buffer_needs_care(owner, data);
}

/* Its pages are touched before any is timed. */
static struct buffer warm_stage(void)
{
    static char stage[STAGE_SIZE];
    static bool is_warm;

    if (!is_warm)
        memset(stage, 0, sizeof stage);
    is_warm = true;
    return buffer_of_bytes(stage, sizeof stage);
}

/* What is too short for smpi/cpu-threshold has no flops, and is left to the model. */
static double measured_packing(const struct rank *owner, const struct buffer *data, MPI_Count bytes,
                               double real_seconds)
{
    double flops = burst_flops(real_seconds);

    return flops > 0 ? seconds_for(owner, flops) : price_of_packing(owner, data->type, bytes);
}

/* A rehearsal, as data may move too late to delay its message. It leaves its end on the stage. */
double work_of_packing(struct rank *owner, const struct buffer *data, MPI_Count bytes)
{
    if (!needs_packing(data, bytes))
        return 0;
    if (!can_measure_packing(owner, data, bytes))
        return price_of_packing(owner, data->type, bytes);

    const struct buffer stage = warm_stage();
    stopwatch_start();
    for (MPI_Count done = 0; done < bytes; done += stage.count)
        buffer_copy_part(NULL, &stage, 0, owner, data, done, MIN(bytes - done, stage.count));
    return measured_packing(owner, data, bytes, stopwatch_stop());
}

struct packed_data work_pack(struct rank *owner, const struct buffer *data)
{
    MPI_Count bytes = buffer_bytes(data);
    struct packed_data packed = {work_of_packing(owner, data, bytes), NULL};

    if (bytes <= MOST_KEPT && needs_packing(data, bytes) && can_measure_packing(owner, data, bytes))
        packed.copy = memcpy(pool_take(bytes), warm_stage().address, bytes);
    return packed;
}

/* A replay has contiguous data in the place of any other, and so finds a plain copy. */
static struct work copy_with_packing(const struct rank *owner, MPI_Count bytes, double packing)
{
    double plain = settings.charges_inner_work && bytes > 0 ? price_of_copy(owner, bytes) : 0;

    return packing > 0 ? (struct work){packing, packing - plain} : (struct work){plain, 0};
}

struct work work_of_staging(struct rank *owner, const struct buffer *data)
{
    MPI_Count bytes = buffer_bytes(data);

    return copy_with_packing(owner, bytes, work_of_packing(owner, data, bytes));
}

double work_deliver(struct rank *to_owner, const struct buffer *to, struct rank *from_owner,
                    const struct buffer *from, MPI_Count bytes)
{
    if (!needs_packing(to, bytes) || !can_measure_packing(to_owner, to, bytes)) {
        buffer_copy(to_owner, to, from_owner, from, bytes);
        return needs_packing(to, bytes) ? price_of_packing(to_owner, to->type, bytes) : 0;
    }

    const struct buffer stage = warm_stage();
    double real_seconds = 0;
    for (MPI_Count done = 0; done < bytes; done += stage.count) {
        MPI_Count step = MIN(bytes - done, stage.count);

        buffer_copy_part(NULL, &stage, 0, from_owner, from, done, step);
        stopwatch_start();
        buffer_copy_part(to_owner, to, done, NULL, &stage, 0, step);
        real_seconds += stopwatch_stop();
    }
    return measured_packing(to_owner, to, bytes, real_seconds);
}

struct work work_copy(struct rank *owner, const struct buffer *to, const struct buffer *from,
                      MPI_Count bytes)
{
    double packing = work_of_packing(owner, from, bytes);

    packing += work_deliver(owner, to, owner, from, bytes);
    return copy_with_packing(owner, bytes, packing);
}

struct callback_watch work_begin_callback(const struct rank *owner)
{
    if (settings.charges_inner_work && is_measured(owner))
        stopwatch_start();
    return (struct callback_watch){owner->process.thread.clock, owner->process.seconds_slept};
}

double work_end_callback(struct rank *owner, struct callback_watch watch, double price)
{
    struct process *process = &owner->process;

    if (!settings.charges_inner_work)
        return 0;

    double flops = is_measured(owner) ? burst_measure(process) : 0;
    /* The rank's own clock may be at another date than the work that it does for a collective. */
    double declared = process->thread.clock - watch.clock;
    process->thread.clock = watch.clock;
    process->seconds_slept = watch.seconds_slept;
    return (flops > 0 ? seconds_for(owner, flops) : price) + declared;
}

static double fold_for_user(struct rank *owner, const struct op *op, const void *in,
                            const struct buffer *inout, double price)
{
    /* Loading the rank's data is our cost, and not the operator's. */
    struct process *previous = process_visit(&owner->process);
    struct callback_watch watch = work_begin_callback(owner);

    op_apply(owner, op, in, inout);

    double seconds = work_end_callback(owner, watch, price);
    process_visit(previous);
    return seconds;
}

struct work work_fold(struct rank *owner, const struct op *op, const void *in,
                      const struct buffer *inout)
{
    const struct buffer operand = {(char *)in, inout->count, inout->type};
    MPI_Count bytes = buffer_bytes(inout);
    double seconds = price_of_reduction(owner, inout->type, bytes);

    if (op->is_predefined || buffer_is_folded(inout) || buffer_is_folded(&operand))
        op_apply(owner, op, in, inout);
    else
        seconds = fold_for_user(owner, op, in, inout, seconds);
    return (struct work){seconds,
                         seconds - price_of_reduction(owner, datatype_named(MPI_BYTE), bytes)};
}

void work_record(struct rank *self, struct work work)
{
    if (work.untraced > 0)
        self->process.flops_done += work.untraced * self->process.cpu->spec->speed;
}

void work_charge(struct rank *self, struct work work)
{
    self->process.thread.clock += work.seconds;
    work_record(self, work);
}

void work_share_memory(struct rank *self, MPI_Count bytes, double seconds)
{
    if (!nodes_are_modelled || seconds == 0)
        return;

    struct thread *thread = &self->process.thread;
    struct core *core = core_at(self->process.index);
    struct demand demand = traffic_of_work(core, (double)bytes);
    double end_alone = thread->clock;

    if (demand.seconds <= seconds && !demand_is_shared(demand))
        return;
    traffic_await(core, end_alone - seconds, demand, thread);
    work_record(self, work_untraced(thread->clock - end_alone));
}

void work_charge_on(struct rank *self, MPI_Count bytes, struct work work)
{
    work_charge(self, work);
    work_share_memory(self, bytes, work.seconds);
}

bool work_escapes_burst(const struct rank *self, const struct buffer *one,
                        const struct buffer *other)
{
    /* A call from inside an operator is part of that operator's work. */
    if (!settings.charges_inner_work || !self->process.in_program || buffer_bytes(one) == 0)
        return false;
    return !self->process.is_timed || buffer_is_folded(one) || buffer_is_folded(other);
}

void work_charge_locally(struct rank *self, MPI_Count bytes, double seconds)
{
    struct process *process = &self->process;

    burst_end(process);
    burst_charge(process, seconds * process->cpu->spec->speed);
    work_share_memory(self, bytes, seconds);
    burst_begin(process);
}
