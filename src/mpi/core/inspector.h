/*
 * What `smpirun -check` needs beyond the observers: to see buffers before they are touched, and to
 * choose among the behaviours that the standard allows. Without it, a hook costs one branch.
 */
#ifndef ORRERY_MPI_CORE_INSPECTOR_H
#define ORRERY_MPI_CORE_INSPECTOR_H

#include "mpi/core/request.h"

struct access;
struct buffer;
struct message;
struct send;
struct win;

struct inspector {
    /* Inside the owner's call. Gives the enum send_mode to use. */
    int (*send_begun)(struct send *send, const struct buffer *data, int tag, int mode,
                      bool is_blocking);
    /* Whether it takes the message, to give it to message_offer() later. */
    bool (*withholds)(struct message *message);
    /* The rank's messages are about to be searched, by one who waits for a match or only looks. */
    void (*searching)(struct rank *rank, const struct envelope *pattern, bool will_wait);
    void (*cancelling)(struct message *message);

    /* Before and after MPI writes what was asked for into the rank's buffer. */
    void (*filling)(struct rank *rank, const struct buffer *buffer, bool is_done);

    /* Before and after a one-sided operation starts. The first may suspend. */
    void (*access_asked)(struct win *win, const struct access *access);
    void (*access_started)(struct win *win, const struct access *access,
                           const MPI_Request *request);
    /* Before and after an operation changes the member's memory. */
    void (*updating)(const struct win *member, const struct buffer *memory, bool is_done);

    /* Any other buffer: before its use, and once a request owns it. */
    void (*buffer_named)(struct rank *self, const struct buffer *buffer, bool is_written);
    void (*buffer_lent)(struct request *request, const struct buffer *buffer, bool is_written);
};

extern const struct inspector *inspector;

/* As in INSPECT(cancelling(message)). */
#define INSPECT(event) (UNLIKELY(inspector) ? inspector->event : (void)0)

#endif
