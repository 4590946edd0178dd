#include "compute/spins/waits.h"

#include "process/life.h"
#include "process/threads/watchers.h"

struct spin_watch {
    struct watch watch;
    const struct footprint *turn;
    struct trap *store; /* that has woken it, or NULL */
};

static bool has_changed(const struct watch *watch)
{
    const struct footprint *turn = ((const struct spin_watch *)watch)->turn;
    struct process *previous = process_visit(watch->wait.thread->roster->process);
    bool holds = inputs_hold(turn->inputs, turn->count);

    process_visit(previous);
    return !holds;
}

bool spin_wait(struct process *self, const struct footprint *turn)
{
    while (inputs_hold(turn->inputs, turn->count)) {
        struct spin_watch spin = {.watch = {.wait = {.stuck.call = "a spin",
                                                     .until = INFINITY,
                                                     .is_work = true,
                                                     .is_prompt = true},
                                            .is_over = has_changed,
                                            .is_outside = true},
                                  .turn = turn};

        if (watchers_wait(self, &spin.watch) != WAIT_WOKEN)
            break;
        /* Short slices are for hand-overs that no trap tells of. */
        roster_of(self)->has_spun = !spin.store;
        if (!spin.store)
            return false;
        if (has_changed(&spin.watch))
            trap_note_help(spin.store);
    }
    return true;
}

/* NULL unless it is a spin's, and still pending. */
static struct spin_watch *spin_at(struct list *node)
{
    struct watch *watch = CONTAINER_OF(node, struct watch, in_watches);
    bool is_spin = watch->is_over == has_changed && watch->wait.end == WAIT_PENDING;

    return is_spin ? (struct spin_watch *)watch : NULL;
}

void spin_waits_expect_store(struct process *self, struct trap *store)
{
    LIST_EACH (node, &roster_of(self)->watches) {
        struct spin_watch *spin = spin_at(node);

        if (spin) {
            spin->store = store;
            turns_end_wait(&spin->watch.wait, WAIT_WOKEN);
        }
    }
}

void spin_waits_blame(struct process *self, struct trap *store)
{
    LIST_EACH (node, &roster_of(self)->watches) {
        struct spin_watch *spin = spin_at(node);

        if (spin && !inputs_hold(spin->turn->inputs, spin->turn->count))
            spin->store = store;
    }
}

bool spin_waits_exist(const struct process *self)
{
    LIST_EACH (node, &roster_of(self)->watches)
        if (spin_at(node))
            return true;
    return false;
}

bool spin_waits_have_news(const struct process *self)
{
    LIST_EACH (node, &roster_of(self)->watches) {
        const struct spin_watch *spin = spin_at(node);

        if (spin && !inputs_hold(spin->turn->inputs, spin->turn->count))
            return true;
    }
    return false;
}
