/* What the observers are told of transfers, windows and files. Each is valid during its event. */
#ifndef ORRERY_MPI_CORE_NEWS_H
#define ORRERY_MPI_CORE_NEWS_H

#include "mpi/core/observers.h"

/* Bytes on their way, for a message of any kind. */
struct passage {
    const struct transfer *transfer; /* tells it from all others in flight */
    const struct rank *from, *to;    /* for a file's data, both are the rank that asked */
    uint32_t from_host, to_host;
    double bytes, departure;
    bool is_instant; /* it crosses no link, as within a rank's own window */
};

/* Tells of one that departs and arrives at that date, for an errand. */
COLD void tell_instant_passage(const void *errand, const struct rank *rank, double bytes,
                               double date);

/*
 * An errand is anything but a message that a rank can wait for, known by an address. One that
 * travels has that of its transfer. One that was never begun is the latest of those that joined it.
 */
enum errand_kind {
    ERRAND_ACCESS,        /* a one-sided operation, with its reply */
    ERRAND_WINDOW_SIGNAL, /* about a lock or an epoch */
    ERRAND_PARTITION,
    ERRAND_FILE,
    ERRAND_COPY, /* stands for a message from a rank to itself */
    /* These two only mark when a rank was ready. */
    ERRAND_RECEIVE,
    ERRAND_MEETING
};

enum access_kind {
    ACCESS_PUT,
    ACCESS_GET,
    ACCESS_ACCUMULATE,
    ACCESS_FETCH_AND_ACCUMULATE,
    ACCESS_COMPARE_AND_SWAP
};

struct window_access {
    const void *errand;
    const struct win *win; /* the origin's */
    enum access_kind kind;
    int target; /* its rank in the window */
    MPI_Count bytes_sent, bytes_fetched;
    const struct request *request; /* NULL without one, or if it is complete from the start */
    const struct datatype *base;   /* of an accumulation, and else MPI_BYTE */
    MPI_Count elements;            /* of that type */
    bool replaces;
};

enum window_step {
    WINDOW_CREATED,
    WINDOW_FREED,
    WINDOW_FENCED,
    WINDOW_POSTED,
    WINDOW_STARTED,
    WINDOW_COMPLETED,
    WINDOW_WAITED,
    WINDOW_LOCKED,
    WINDOW_UNLOCKED,
    WINDOW_FLUSHED,
    WINDOW_FLUSHED_LOCALLY,
    WINDOW_SYNCED
};

enum {
    ALL_TARGETS = -1,
    NO_PARTITION = -1
};

struct window_news {
    const struct win *win;
    enum window_step step;
    int target;                /* of a lock or a flush: a rank in the window, or ALL_TARGETS */
    bool is_exclusive;         /* of a lock */
    const struct group *group; /* that is posted to, started or completed */
    int assertion;
};

struct file_access {
    const struct file *file;
    const struct request *request;
    MPI_Count bytes_wanted, bytes_moved;
    bool is_write, is_collective;
};

/* One side of a partitioned operation. */
struct partitioned_news {
    const struct request *request;
    bool is_send;
    int peer_process, tag;
    MPI_Count bytes;
    int partition_count;
};

#endif
