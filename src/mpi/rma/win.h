/*
 * Windows. The members of one share a struct window, which holds a struct win for each. An origin
 * reads its target's layout directly, but changes it only from events, in simulated-time order.
 */
#ifndef ORRERY_MPI_RMA_WIN_H
#define ORRERY_MPI_RMA_WIN_H

#include "base/map.h"
#include "mpi/comm/comm.h"
#include "mpi/objects/attribute.h"
#include "mpi/rma/spin.h"

enum gate_mode {
    /* Of a target's gate. */
    GATE_SHARED,
    GATE_EXCLUSIVE,
    /* Of the window's gate, which keeps the holders of these two apart. */
    GATE_LOCK_ALL,
    GATE_SOME_EXCLUSIVE
};

/* Lets in, in order of arrival, one exclusive holder or any number of one other mode. */
struct gate {
    struct list waiting;
    int holders;
    enum gate_mode mode;
};

/* An origin's operations that are yet to be complete. */
struct backlog {
    int at_origin; /* whose buffers are still in use */
    int at_target;
};

struct win {
    struct error_scope scope;
    struct window *window;
    struct rank *owner;
    struct comm *comm; /* the window's own, for its barriers and its name */
    char *base;
    MPI_Aint size, unit;
    struct regions *regions; /* of a dynamic window; NULL until one is attached */

    /* As an origin. */
    struct map targets; /* struct target, by rank, for those that it has business with */
    struct backlog backlog;
    struct group *access_group; /* between MPI_Win_start and MPI_Win_complete */
    int missing_posts;
    int lock_count, exclusive_count;
    bool locks_all, holds_window_gate;
    bool is_fenced, has_used_fence;
    struct spin spin;
    struct win_wait *wait; /* for a count to reach zero; or NULL */

    /* As a target. */
    struct gate gate;
    bool is_exposed; /* between MPI_Win_post and MPI_Win_wait */
    int missing_completes;

    int unit_attribute;
    struct attributes attributes;
    struct info *hints; /* NULL if none was given */
};

struct window {
    long references; /* members, and signals in flight */
    unsigned context;
    int flavor;
    int joined;
    bool lacks_memory;
    size_t alignment;
    char *shared_memory;
    size_t shared_size;
    int first_with_memory; /* the rank that MPI_PROC_NULL stands for in MPI_Win_shared_query */
    struct gate gate;
    struct win members[];
};

void window_release(struct window *window);

static inline struct win *win_member(const struct win *win, int rank)
{
    return &win->window->members[rank];
}

static inline int win_rank(const struct win *win)
{
    return (int)(win - win->window->members);
}

/* Keeps those of the hints that the standard defines for windows. `hints` may be NULL. */
void win_take_hints(struct win *win, const struct info *hints);

/* Whether the byte at that address is attached to the dynamic window. */
bool win_has_attached(const struct win *win, uintptr_t address);
void win_detach_all(struct win *win);

int check_win(struct rank *self, const char *name, MPI_Win handle, struct win **win);
int check_flavor(struct rank *self, const struct win *win, int flavor, const char *maker);

/* MPI_PROC_NULL is allowed. */
static inline int check_target(struct rank *self, const char *name, const struct win *win, int rank)
{
    return check_destination(self, name, win->comm, rank);
}

#endif
