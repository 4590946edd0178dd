#include "compute/functions/skipping.h"

#include "base/memory.h"
#include "base/message.h"
#include "compute/burst.h"
#include "compute/functions/saved.h"
#include "compute/sampling/report.h"
#include "compute/sampling/sample.h"
#include "compute/traffic/traffic.h"
#include "settings/settings.h"

#include <assert.h>

/* What a process has been charged so far. */
struct meter {
    double flops, sleep, clock;
    struct traffic_tally traffic;
};

struct real_call {
    struct frame frame;
    struct sampled_function *function;
    bool is_measured, is_sped_up, is_warm_up;
    double outer_speedup;
    struct arguments arguments;
    const int32_t *status;
    struct matrix product;
    struct result_watch watch;
    struct meter before;
    struct real_call *next_spare;
};

/* A call that has been charged already runs as if it were sped up so much. */
static const double FREE = 1e9;

static struct sparse_array spare_calls;

static struct real_call *real_call_of(struct frame *frame)
{
    return frame ? CONTAINER_OF(frame, struct real_call, frame) : NULL;
}

#define EACH_OPEN_CALL(name, self)                                                                 \
    for (const struct real_call *(name) = real_call_of(intercept_frame(self)); name;               \
         (name) = real_call_of((name)->frame.outer))

_Noreturn void skipping_refuse_mpi(const struct sampled_function *function, const char *what)
{
    die("-sample %s: %s calls %s, which a skipped call would leave out. Sample the functions "
        "that it calls to compute, which -analyze lists, or run only a few of its calls with "
        "-steps",
        function->sampling->watch.name, function->name, what);
}

static void check_mpi_call(struct process *self, const char *name)
{
    intercept_drop_left_frames(self);
    EACH_OPEN_CALL (open, self)
        if (open->is_measured)
            skipping_refuse_mpi(open->function, name);
}

void skipping_start(void)
{
    spare_calls = sparse_array_create(MOST_RANKS, sizeof(struct real_call *));
    sample_check_function = check_mpi_call;
}

static struct meter meter_of(const struct process *self)
{
    return (struct meter){self->flops_done, self->seconds_slept, self->thread.clock,
                          computation_traffic_of(self)};
}

/* As it would be with none of the speed-ups in force, and with the node's memory to itself. */
static struct call_cost cost_since(const struct process *self, const struct meter *before)
{
    struct meter now = meter_of(self);
    double flops =
        now.flops - before->flops - (now.traffic.stalled_flops - before->traffic.stalled_flops);

    return (struct call_cost){
        {fmax(0, flops) * burst_speedup(self) / burst_reference_speed(), now.sleep - before->sleep},
        (now.traffic.bytes - before->traffic.bytes) * burst_speedup(self)};
}

static void charge(struct process *self, struct call_cost cost)
{
    /* A clock that is no number would be passed over by all who wait for it. */
    assert(isfinite(cost_total(cost.time)));
    burst_pay(self, &(struct burst_record){.flops = cost.time.flops * burst_reference_speed(),
                                           .skipped_bytes = cost.bytes});
    if (cost.time.sleep > 0)
        process_sleep(self, cost.time.sleep);
}

static struct function_caller *caller_of(struct sampled_function *function,
                                         const struct process *self)
{
    function->callers = make_zeroed_room(function->callers, (size_t)self->index,
                                         &function->caller_capacity, sizeof *function->callers);
    return &function->callers[self->index];
}

static void account(struct sampled_function *function, const struct process *self, double began,
                    bool was_skipped)
{
    double seconds = self->thread.clock - began;

    *(was_skipped ? &function->skipped_runs : &function->runs) += 1;
    function->seconds += seconds;
    caller_of(function, self)->calls++;
    sample_report_charge(function->site, self->index, seconds, was_skipped);
}

/* Without debug information, a result in memory shows only by the address that comes back. */
static void refuse_unknown_object(const struct real_call *real, const struct process *self)
{
    const struct sampled_function *function = real->function;

    if (function->signature.result == RESULT_UNKNOWN && (function->result.same_as & 1) &&
        is_on_stack_of(self, real->watch.arguments[0]))
        die("-sample %s: %s seems to return a structure, which a skipped call could not make. "
            "Compile it with -g, or sample a function that it calls",
            function->sampling->watch.name, function->name);
}

static void take_result(const struct real_call *real, const struct process *self,
                        struct crossing *call)
{
    struct sampled_function *function = real->function;
    struct result *own = &caller_of(function, self)->result;
    uint64_t rax = call->registers->rax;

    result_take(&function->result, &function->signature, &real->watch, call);
    call->registers->rax = rax;
    result_take(own, &function->signature, &real->watch, call);
    own->changed = function->result.changed;
    refuse_unknown_object(real, self);
}

static void learn(const struct real_call *real, struct process *self)
{
    struct sampled_function *function = real->function;
    struct call_cost cost = cost_since(self, &real->before);

    if (real->is_warm_up || (real->status && *real->status != 0))
        return;

    double owed = fit_learn(&function->fit, self->index, &real->arguments, cost);
    double total = cost_total(cost.time);
    double slept = total > 0 ? owed * cost.time.sleep / total : 0;

    if (owed > 0)
        charge(self, (struct call_cost){{owed - slept, slept}, 0});
}

static void on_left(struct process *self, struct frame *frame, struct crossing *call)
{
    struct real_call *real = real_call_of(frame);
    struct real_call **spares = sparse_array_at(&spare_calls, (size_t)self->index);
    struct sampled_function *function = real->function;

    burst_end(self);
    if (real->is_measured) {
        if (call) {
            take_result(real, self, call);
            learn(real, self);
            matrix_renew_if_folded(&real->product);
        }
        self->open_samples--;
        burst_choose_timing(self);
        if (function->saved)
            function->measured_anew += self->thread.clock - real->before.clock;
    }
    account(function, self, real->before.clock, false);
    self->speedup = real->outer_speedup;
    real->next_spare = *spares;
    *spares = real;
}

static void run(struct process *self, const struct real_call *plan, struct crossing *call)
{
    struct real_call **spares = sparse_array_at(&spare_calls, (size_t)self->index);
    struct real_call *real = *spares ? *spares : allocate_zeroed(1, sizeof *real);

    *spares = real->next_spare;
    *real = *plan;
    real->frame.left = on_left;
    if (real->is_measured) {
        if (real->function->blas.family) {
            real->status = blas_status(&real->function->blas, call);
            real->product = blas_product(&real->function->blas, &real->arguments, call);
        }
        result_expect(&real->watch, call);
        self->open_samples++;
        burst_choose_timing(self);
    }
    intercept_follow(call, &real->frame);
}

/* NULL if the call must run to have one. */
static const struct result *result_for(struct sampled_function *function,
                                       const struct process *self)
{
    const struct result *own = &caller_of(function, self)->result;

    if (own->is_known)
        return own;
    if (function->result.is_known && !result_is_address(&function->result, &function->signature))
        return &function->result;
    return NULL;
}

/* `tally` is then where the call's seconds count, if its saved cost was in doubt. */
static enum treatment choose(struct sampled_function *function, const struct process *self,
                             const struct arguments *arguments, struct call_cost *cost,
                             double **tally)
{
    if (!settings.skips_samples || !result_for(function, self))
        return TREAT_MEASURE;
    if (function->saved) {
        enum table_answer answer = saved_cost(function->saved, self->index,
                                              caller_of(function, self)->calls, arguments, cost);
        if (answer == TABLE_EXTRAPOLATES)
            *tally = &function->extrapolated;
        if (answer != TABLE_LACKS)
            return TREAT_SKIP;
        *tally = &function->measured_anew;
    }
    return fit_treat(&function->fit, self->index, arguments, cost);
}

/* False if the call is to run. */
static bool skip(struct process *self, struct real_call *plan, struct crossing *call)
{
    struct sampled_function *function = plan->function;
    double *tally = NULL;
    struct call_cost cost;
    enum treatment treatment = choose(function, self, &plan->arguments, &cost, &tally);

    if (treatment == TREAT_MEASURE)
        return false;
    if (treatment == TREAT_WARM_UP) {
        cost.time.sleep = 0;
        charge(self, cost);
        plan->is_warm_up = true;
        self->speedup = FREE;
        return false;
    }
    result_give(result_for(function, self), &function->signature, call);
    if (function->blas.family)
        blas_feign(&function->blas, &plan->arguments, call);
    charge(self, cost);
    account(function, self, plan->before.clock, true);
    if (tally)
        *tally += self->thread.clock - plan->before.clock;
    return true;
}

/* A recursive call is part of the outermost, and so is whatever one routine of BLAS asks of
 * another. */
static void plan_call(struct real_call *plan, const struct process *self)
{
    const struct sampled_function *function = plan->function;

    plan->is_measured = function->sampling;
    plan->is_sped_up = function->speeding;
    EACH_OPEN_CALL (open, self) {
        const struct sampled_function *outer = open->function;

        if (open->is_measured &&
            (outer == function || (outer->blas.family && function->blas.family)))
            plan->is_measured = false;
        if (open->is_sped_up && outer->speeding == function->speeding)
            plan->is_sped_up = false;
    }
}

void skipping_enter(struct process *self, struct sampled_function *function, struct crossing *call)
{
    struct real_call plan = {
        .function = function, .outer_speedup = self->speedup, .before = meter_of(self)};

    plan_call(&plan, self);
    if (plan.is_measured)
        plan.arguments = signature_read(&function->signature, self, call);
    if (plan.is_measured && function->blas.family)
        plan.is_measured =
            blas_prepare(&function->blas, &function->fit.form, call, &plan.arguments);
    if (plan.is_sped_up)
        self->speedup = burst_speedup(self) * function->speeding->speedup;
    call->is_skipped = plan.is_measured && skip(self, &plan, call);
    if (call->is_skipped)
        self->speedup = plan.outer_speedup;
    else if (plan.is_measured || plan.is_sped_up)
        run(self, &plan, call);
}
