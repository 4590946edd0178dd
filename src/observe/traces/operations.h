/*
 * What each call does, as OTF2 and Paraver want it: with its communicator, window or file, and a
 * number that pairs its start with its end.
 */
#ifndef ORRERY_OBSERVE_TRACES_OPERATIONS_H
#define ORRERY_OBSERVE_TRACES_OPERATIONS_H

#include "mpi/core/news.h"
#include "mpi/core/rank.h"

struct collective;

enum operation_kind {
    OPERATION_SEND,
    OPERATION_RECEIVE,
    OPERATION_SEND_STARTS,
    OPERATION_SEND_ENDS,
    OPERATION_RECEIVE_STARTS,
    OPERATION_RECEIVE_ENDS,
    OPERATION_CANCELLED,

    OPERATION_COLLECTIVE_ENTERED,
    OPERATION_COLLECTIVE_LEFT,
    OPERATION_COLLECTIVE_STARTS,
    OPERATION_COLLECTIVE_ENDS,
    OPERATION_COMM_ENTERED, /* a call that makes or frees one */
    OPERATION_COMM_MADE,
    OPERATION_COMM_FREED,

    OPERATION_ACCESS,
    OPERATION_ACCESS_ENDS_HERE,
    OPERATION_ACCESS_ENDS_THERE,
    OPERATION_WINDOW_ENTERED, /* at the start of the call that ends with the next */
    OPERATION_WINDOW_STEP,

    OPERATION_FILE_OPENED,
    OPERATION_FILE_CLOSED,
    OPERATION_FILE_STARTS,
    OPERATION_FILE_ISSUED,
    OPERATION_FILE_ENDS
};

struct traced_operation {
    unsigned char kind;
    unsigned char detail; /* an enum access_kind or window_step */
    bool is_write, is_collective, is_immediate, is_exclusive, is_root;
    unsigned object; /* the number of its communicator, window or file */
    /* A rank in the communicator: the peer, the target, or the root as the program gave it. */
    int peer;
    union {
        int tag;
        int file_mode;
        unsigned group;
    };
    uint64_t id;
    uint64_t sent, received; /* bytes; for a file, wanted and moved */
    const struct collective *collective;
};

/* Each starts to observe, and must come before the analysis does. */
void operations_observe(void);
void window_operations_observe(void);

/* For the thread whose call is being served: at its clock, or at the start of that call. */
void operation_add(const struct rank *rank, struct traced_operation operation);
void operation_add_at_entry(const struct rank *rank, struct traced_operation operation);

uint64_t operation_next_id(void);

#endif
