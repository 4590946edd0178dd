#include "workers/advance.h"

#include "base/memory.h"
#include "compute/burst.h"

enum {
    STACK_BYTES = 64 << 10,
    STACKS_AT_ONCE = 64
};

struct advance {
    struct process payer; /* it has the process's place on the machine, and its own thread */
    struct process *process;
    double traffic, total, instalment;
    bool is_awaited;
    void (*on_paid)(struct process *process);
    struct advance *next_free;
};

static struct advance *free_advances;

static void pay_instalments(struct thread *thread)
{
    struct advance *self = CONTAINER_OF(thread, struct advance, payer.thread);

    for (;;) {
        if (self->instalment > 0) {
            burst_pay(&self->payer,
                      &(struct burst_record){.flops = self->instalment * burst_reference_speed(),
                                             .skipped_bytes = self->instalment * self->traffic});
            thread_catch_up(thread);
            self->instalment = 0;
            if (self->is_awaited)
                thread_resume(&self->process->thread);
            else
                self->on_paid(self->process);
        }
        thread_suspend(thread);
    }
}

static void prepare_nothing(struct thread *thread)
{
    (void)thread;
}

static struct advance *create(void)
{
    static const struct thread_kind kind = {.body = pay_instalments, .prepare = prepare_nothing};
    static struct stack_arena arena;
    static size_t stacks_left;
    struct advance *advance = allocate_zeroed(1, sizeof *advance);

    if (stacks_left == 0) {
        arena = stacks_reserve(STACKS_AT_ONCE, STACK_BYTES);
        stacks_left = STACKS_AT_ONCE;
    }
    thread_start(&advance->payer.thread, &kind, stacks_take(&arena, STACKS_AT_ONCE - stacks_left--),
                 engine_now);
    return advance;
}

struct advance *advance_open(struct process *process, double traffic,
                             void (*on_paid)(struct process *process))
{
    struct advance *advance = free_advances ? free_advances : create();

    free_advances = advance->next_free;
    advance->payer.index = process->index;
    advance->payer.cpu = process->cpu;
    advance->payer.flops_done = process->flops_done;
    advance->payer.thread.clock = process->thread.clock;
    advance->process = process;
    advance->traffic = traffic;
    advance->total = 0;
    advance->is_awaited = false;
    advance->on_paid = on_paid;
    return advance;
}

double advance_total(const struct advance *advance)
{
    return advance->total;
}

bool advance_is_busy(const struct advance *advance)
{
    return advance->instalment > 0;
}

void advance_pay(struct advance *advance, double total)
{
    advance->instalment = total - advance->total;
    advance->total = total;
    thread_resume(&advance->payer.thread);
}

void advance_close(struct advance *advance)
{
    struct process *self = advance->process;

    advance->is_awaited = true;
    while (advance_is_busy(advance))
        thread_suspend(&self->thread);
    self->thread.clock = advance->payer.thread.clock;
    self->flops_done = advance->payer.flops_done;
    advance->next_free = free_advances;
    free_advances = advance;
}
