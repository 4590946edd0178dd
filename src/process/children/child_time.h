/*
 * A child process in simulated time. It really runs, beside the job; its date is that of its birth,
 * plus its sleeps, plus its CPU time. While its parent waits, the two move on in step.
 */
#ifndef ORRERY_PROCESS_CHILDREN_CHILD_TIME_H
#define ORRERY_PROCESS_CHILDREN_CHILD_TIME_H

#include "process/children/children.h"

/* What a process waits for, other than a signal. */
struct wish {
    double until;
    /* If not NULL, the end of a child that this accepts. */
    bool (*accepts)(const struct child *child, const struct wish *wish);
    pid_t pid;
    int other_changes; /* WSTOPPED and WCONTINUED, if they count too */
    bool wants_input;
    int file;
    bool is_brief; /* it ends whenever the thread is resumed */

    /* The results. */
    struct child *found;
    bool is_met;
};

/* Call it just before the child really starts. `scale` is as in struct child. */
void child_start_clock(struct child *child, double scale);

/* From now until the end of its parent's next wait, no sleep of its ends ahead of the parent. */
void child_hold(const struct child *child);

/*
 * Between bursts. Returns once the wish is met, its date has come, or a signal is due. The children
 * have then done all that they do before the process's date.
 */
void children_wait(struct process *self, struct wish *wish);

/* Before the process does what its children may be waiting for. */
void children_meet(struct process *self);

/* For a child that has really ended. */
double child_end_date(const struct child *child);

#endif
