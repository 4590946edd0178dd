/* Messages between the members of a window. Nothing here suspends. */
#ifndef ORRERY_MPI_RMA_COURIER_H
#define ORRERY_MPI_RMA_COURIER_H

#include "model/network/network.h"
#include "mpi/rma/win.h"

/* Embedded in its owner. Observers know it as an errand, by its address. */
struct courier {
    struct transfer transfer;
    struct win *from, *to;
    MPI_Count bytes;
    bool is_asked_for; /* its sender has not started it */
    void (*arrived)(struct courier *courier);
};

/*
 * Leaves at `date`, or now if that is past. `arrived` is called from an event. What a member sends
 * to itself takes no time.
 */
void courier_send(struct courier *courier, double date);

/* Keeps it where it is until `date`, and then calls `then` from an event. */
void courier_hold(struct courier *courier, double date, void (*then)(struct courier *));

/* The same, until the member has done that work on so many bytes. */
void courier_await_work(struct courier *courier, struct win *worker, MPI_Count bytes,
                        double seconds, void (*then)(struct courier *));

/* Sends it back whence it came, now. */
void courier_reply(struct courier *courier, MPI_Count bytes, void (*arrived)(struct courier *));

/* An empty message that nobody owns: `deliver` is called as it arrives. */
struct signal {
    struct win *from, *to;
    void (*deliver)(const struct signal *signal);
    bool is_free;       /* it takes no time */
    const void *errand; /* for the observers; set as it is sent */
};

/* Leaves at the sender's clock. */
void signal_send(struct signal signal);

#endif
