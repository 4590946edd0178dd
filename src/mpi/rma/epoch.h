/* What an origin knows of its targets, and the checks and waits that all epochs have in common. */
#ifndef ORRERY_MPI_RMA_EPOCH_H
#define ORRERY_MPI_RMA_EPOCH_H

#include "mpi/rma/win.h"

/* It exists only while there is something to remember, so that memory does not grow with ranks. */
struct target {
    int rank;
    struct backlog backlog;
    struct list held;    /* operations that wait for the target's MPI_Win_post */
    struct list ordered; /* accumulations in flight, which take effect in this order */
    int posts;           /* received, and not yet matched by MPI_Win_complete */
    int lock_type;       /* 0 when not locked */
    bool is_unchecked;   /* locked with MPI_MODE_NOCHECK, so the target knows nothing of it */
    bool is_in_access_group;
    int pins; /* the origin's threads that wait on it */
};

/* NULL if the origin has no business with that rank. */
struct target *target_find(const struct win *win, int rank);
struct target *target_open(struct win *win, int rank);

/* Destroys it if nothing is left to remember. */
void target_close(struct win *win, struct target *target);
void targets_destroy(struct win *win);

/* Suspends until the count is zero. `what` and `rank`, which may be -1, explain a deadlock. */
int win_await(struct win *win, const int *count, const char *what, int rank);

/* The same, until the rank's part of the window has had so many writes in all. */
int win_await_writes(struct win *win, uint64_t count);

/* The errand takes one from the count, and wakes the window's owner if that ends its wait. */
void win_count_down(struct win *win, int *count, const void *errand);

/* Fails if a lock or MPI_Win_start has opened an access epoch. */
int check_no_access_epoch(struct rank *self, const struct win *win);

/* Fails if operations that began after a fence have yet to meet the next. */
int check_no_fenced_operation(struct rank *self, const struct win *win);

/* Fails if any epoch is open, other than a fence's. */
int check_no_epoch(struct rank *self, const struct win *win);

int check_assertion(struct rank *self, int assertion, int allowed);

#endif
