#include "model/node/attention.h"

#include "base/memory.h"

#include <math.h>

struct errand {
    struct list in_errands;
    struct event event;
    struct core *core;
    void (*run)(void *subject);
    void *subject;
};

static void on_errand_due(struct event *event)
{
    struct errand *errand = CONTAINER_OF(event, struct errand, event);

    errand->run(errand->subject);
    core_end_duty(errand->core);
    pool_give(errand, sizeof *errand);
}

static void take_up(struct errand *errand)
{
    core_begin_duty(errand->core);
    event_schedule(&errand->event, errand->core->attentive_from, on_errand_due);
}

void core_ask(struct core *core, void (*run)(void *subject), void *subject)
{
    struct errand *errand = pool_take(sizeof *errand);

    *errand = (struct errand){.core = core, .run = run, .subject = subject};
    if (core->attentive_from < INFINITY)
        take_up(errand);
    else
        list_append(&core->errands, &errand->in_errands);
}

void core_attend(struct core *core, double date)
{
    core->attentive_from = date;
    LIST_EACH (node, &core->errands)
        take_up(CONTAINER_OF(node, struct errand, in_errands));
    list_init(&core->errands);
}

void core_leave(struct core *core, struct thread *self)
{
    core->leaver = self;
    while (core->duties > 0)
        thread_suspend(self);
    core->leaver = NULL;
    core->attentive_from = INFINITY;
}

void core_end_duty(struct core *core)
{
    if (--core->duties == 0 && core->leaver)
        thread_resume(core->leaver);
}
