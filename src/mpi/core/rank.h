/* A process, as MPI sees it. */
#ifndef ORRERY_MPI_CORE_RANK_H
#define ORRERY_MPI_CORE_RANK_H

#include "mpi/core/queue.h"
#include "mpi/core/types.h"
#include "process/process.h"

/* An MPI call in progress. Callbacks can nest them. */
struct call {
    const char *name;
    uintptr_t site; /* in the instruction that made it */
    struct call *outer;
    struct error_scope *scope; /* whose handler gets an error: the first object checked */
    bool pauses_computation, is_observed;
};

/* Waits for a number of requests: a rank's thread, or a collective that progresses by itself. */
struct waiter {
    int pending;
    double clock; /* advanced past each completion and its overhead */
    void (*wake)(struct waiter *waiter);
    bool defers_overheads; /* to the calls that finish the requests */
};

/* State that few ranks need. Each part belongs to one module. */
enum rank_part {
    PART_BUFFERED_SENDS,
    PART_DATAREPS,
    PART_DATATYPES,
    PART_ENVIRONMENT,
    PART_ERROR_CODES,
    PART_ERROR_TEXT,
    PART_FAILED_REQUEST,
    PART_FILES,
    PART_INFO,
    PART_POLLING,
    PART_SESSIONS,
    PART_SPAWN,
    PART_TOOL,
    RANK_PARTS
};

enum rank_phase {
    BEFORE_INIT,
    AFTER_INIT,
    AFTER_FINALIZE
};

/* What belongs to one thread of a rank, while it is in MPI. */
struct rank_thread {
    struct thread *thread;
    struct call *call;
    struct waiter waiter;           /* here and not on its stack, which costs a TLB miss to reach */
    struct request *const *awaited; /* or polled */
    int awaited_count;
    unsigned number;         /* the main thread has 0, and none is used twice in a rank */
    bool awaits_translation; /* its burst has ended for a call from another ABI, yet to begin */
};

struct rank {
    struct process process;
    struct rank_thread *caller; /* the thread whose call is being served */
    int users;                  /* open sessions, plus one between MPI_Init and MPI_Finalize */
    unsigned char phase;        /* an enum rank_phase */
    unsigned char thread_level; /* its place among the four, from MPI_THREAD_SINGLE up */
    uint16_t initializer;       /* the number of the thread that has called MPI_Init */
    struct comm *world;
    uint32_t host; /* that of its cpu, which is one more cache miss away */
    struct queue posted, unexpected;
    struct rank_thread main_thread;
    struct probe *probes; /* a list of those in which its threads are blocked */
    struct job *job;
    struct comm *self_comm; /* made on first use */
    void **parts;
};

static inline struct rank *rank_at(int process_index)
{
    return (struct rank *)process_at((size_t)process_index);
}

/* Asks the cache for what a message needs of its two ends. */
static inline void rank_prefetch(const struct rank *rank)
{
    prefetch_lines(rank, offsetof(struct rank, probes) / CACHE_LINE + 1);
}

/* For zeroed memory. */
void rank_init(struct rank *rank, struct job *job);

/* NULL outside MPI, unless it waits in the C library. */
const char *rank_current_call(const struct process *process);

/* The part, zeroed on first use. */
void *rank_part(struct rank *self, enum rank_part part, size_t size);

/* NULL if the part was never used. */
static inline void *rank_part_if_used(const struct rank *self, enum rank_part part)
{
    return self->parts ? self->parts[part] : NULL;
}

#endif
