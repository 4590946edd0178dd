/*
 * How MPI tells profiles and traces what happens. With no observer, an event costs one branch.
 *
 * Observers run outside measured bursts, perhaps on a rank's small stack, and must not suspend.
 * Each thread's calls come in order, but ranks run ahead of each other and of the engine.
 */
#ifndef ORRERY_MPI_CORE_OBSERVERS_H
#define ORRERY_MPI_CORE_OBSERVERS_H

#include "base/compiler.h"
#include "model/node/messages.h"
#include "mpi/core/rank.h"

struct collective;
struct file;
struct message;
struct receive;
struct schedule;
struct task;
struct win;

/* In news.h. */
struct file_access;
struct partitioned_news;
struct passage;
struct window_access;
struct window_news;

/* The collectives of coll/internal.h. */
enum internal_collective {
    INTERNAL_BARRIER,
    INTERNAL_BCAST,
    INTERNAL_GATHER,
    INTERNAL_SCATTER,
    INTERNAL_MAXIMUM,
    INTERNAL_CONTEXT,
    INTERNAL_COLLECTIVES
};

/* A collective that is planned, and has not started. */
struct planned_collective {
    const struct schedule *schedule;
    const struct task *task;
    const struct collective *collective; /* NULL for an internal one */
    enum internal_collective internal;
    int mode; /* an enum coll_mode */
    int root; /* as the caller gave it */
    bool is_in_place;
};

/* Any of the functions may be NULL. */
struct observer {
    /*
     * The calls that may involve other ranks, at the rank's clock. `name` is a constant, and `site`
     * lies in the instruction that made the call. What comes between two calls is a burst, whose
     * work is the growth of the process's `flops_done` and `seconds_slept`.
     */
    void (*call_begun)(struct rank *rank, const char *name, uintptr_t site);
    void (*call_ended)(struct rank *rank);
    void (*rank_ended)(struct rank *rank);
    void (*clock_read)(struct rank *rank, uintptr_t site); /* MPI_Wtime, between two bursts */

    /*
     * A rank's other threads. In every event on a rank's stack, `rank->caller` is the thread, and
     * the process's clock, `flops_done` and `seconds_slept` are that thread's own.
     */
    void (*thread_began)(struct rank *rank);
    void (*thread_ended)(struct rank *rank); /* for those that are left, before `rank_ended` */
    /* The caller starts that thread, or ends its wait. */
    void (*thread_wakes)(struct rank *rank, const struct rank_thread *other);
    /* The caller has waited for other threads until now. That is in its flops, or else its sleep.
     */
    void (*thread_waited)(struct rank *rank, const char *call, double since, bool is_in_flops);

    /* Point-to-point messages, those of collectives too. A `part` is a step of a larger request. */
    void (*part_added)(const struct request *whole, const struct request *part);
    /* `mode` is an enum send_mode. */
    void (*send_posted)(const struct message *message, double date, int mode, bool is_blocking);
    void (*receive_posted)(const struct receive *receive, double date);
    void (*matched)(const struct message *message, const struct receive *receive);
    /* A matched message has had to wait until now for its receiver to look. */
    void (*noticed)(const struct message *message);
    void (*probed)(const struct rank *rank, const struct message *message);
    /* Its owner, or its whole, learns that it is complete. This may be told more than once. */
    void (*request_seen)(const struct request *request);

    void (*request_completed)(const struct request *request); /* at the engine's date */
    /* The rank has waited for these, or found them complete. Entries may be NULL. */
    void (*requests_awaited)(struct rank *rank, struct request *const *requests, int count);
    /* Its wait was over at that date, but its core has had to carry transfers until now. */
    void (*held)(struct rank *rank, double since);
    void (*request_restarted)(const struct request *request);
    void (*request_freed)(const struct request *request);
    /* `kind` is an enum poll_kind, of which `failures` have just come in a row. */
    void (*polled)(struct rank *rank, int kind, long failures, double seconds);
    void (*looked)(struct rank *rank, bool has_found); /* a poll is over */
    void (*collective_planned)(const struct planned_collective *planned);
    void (*comm_destroyed)(const struct comm *comm);
    void (*pstate_set)(struct rank *rank, uint32_t pstate);

    /* What depends on what, other than messages. `kind` is an enum errand_kind. */
    void (*errand_begun)(struct rank *rank, const void *errand, int kind); /* at its clock */
    void (*errand_joined)(const void *earlier, const void *later); /* at the engine's date */
    /* The rank's call has needed it. A request that is an errand is awaited when it is seen. */
    void (*errand_awaited)(struct rank *rank, const void *errand);
    /* The rank's call only looks at memory, which the errand was the last to write. */
    void (*errand_polled)(struct rank *rank, const void *errand);
    void (*errand_ended)(const void *errand);

    /* At the caller's clock. A step is told once it has succeeded, and before anything is freed. */
    void (*window_accessed)(const struct window_access *access);
    void (*window_synchronised)(const struct window_news *news);
    void (*file_opened)(struct rank *rank, const struct file *file);
    void (*file_closed)(struct rank *rank, const struct file *file);
    void (*file_accessed)(const struct file_access *access);
    void (*partitioned_started)(const struct partitioned_news *news);
    /* The side is made (NO_PARTITION), or that partition is made ready, or is found to be there. */
    void (*partition_used)(const struct partitioned_news *news, int partition);
    /* At the engine's date: nothing more will happen at the origin or the target. */
    void (*access_completed)(const struct win *win, const void *errand);

    /* At the engine's date. The route between the two hosts tells which links are used. */
    void (*departed)(const struct passage *passage);
    void (*arrived)(const struct passage *passage);

    /* The program gets a handle that it should free. It may be settled while its object lives. */
    void (*handle_given)(const void *handle);
    void (*handle_settled)(const void *handle);

    /* On the main stack, once every rank has ended. False, after a complaint, fails the job. */
    bool (*job_ended)(void);
};

/* NULL while there is none. Row n has each event's n-th function, so most searches end at once. */
extern const struct observer *observers;

/* Its functions are copied, and come after the others'. Not from within one of the same events. */
void observers_add(const struct observer *observer);

/* As in OBSERVE(call_ended(self)). The arguments are not evaluated unless someone listens. */
#define OBSERVE(event) (UNLIKELY(observers) ? tell_##event : (void)0)

/* Callers keep these out of their way, but they are not themselves to be compiled for size. */
#ifndef OUT_OF_THE_WAY
#define OUT_OF_THE_WAY COLD
#endif

OUT_OF_THE_WAY void tell_call_begun(struct rank *rank, const char *name, uintptr_t site);
OUT_OF_THE_WAY void tell_call_ended(struct rank *rank);
OUT_OF_THE_WAY void tell_rank_ended(struct rank *rank);
OUT_OF_THE_WAY void tell_clock_read(struct rank *rank, uintptr_t site);
OUT_OF_THE_WAY void tell_thread_began(struct rank *rank);
OUT_OF_THE_WAY void tell_thread_ended(struct rank *rank);
OUT_OF_THE_WAY void tell_thread_wakes(struct rank *rank, const struct rank_thread *other);
OUT_OF_THE_WAY void tell_thread_waited(struct rank *rank, const char *call, double since,
                                       bool is_in_flops);
OUT_OF_THE_WAY void tell_part_added(const struct request *whole, const struct request *part);
OUT_OF_THE_WAY void tell_send_posted(const struct message *message, double date, int mode,
                                     bool is_blocking);
OUT_OF_THE_WAY void tell_receive_posted(const struct receive *receive, double date);
OUT_OF_THE_WAY void tell_matched(const struct message *message, const struct receive *receive);
OUT_OF_THE_WAY void tell_noticed(const struct message *message);
OUT_OF_THE_WAY void tell_probed(const struct rank *rank, const struct message *message);
OUT_OF_THE_WAY void tell_request_seen(const struct request *request);
OUT_OF_THE_WAY void tell_request_completed(const struct request *request);
OUT_OF_THE_WAY void tell_requests_awaited(struct rank *rank, struct request *const *requests,
                                          int count);
OUT_OF_THE_WAY void tell_held(struct rank *rank, double since);
OUT_OF_THE_WAY void tell_request_restarted(const struct request *request);
OUT_OF_THE_WAY void tell_request_freed(const struct request *request);
OUT_OF_THE_WAY void tell_polled(struct rank *rank, int kind, long failures, double seconds);
OUT_OF_THE_WAY void tell_collective_planned(const struct planned_collective *planned);
OUT_OF_THE_WAY void tell_comm_destroyed(const struct comm *comm);
OUT_OF_THE_WAY void tell_pstate_set(struct rank *rank, uint32_t pstate);
OUT_OF_THE_WAY void tell_handle_given(const void *handle);
OUT_OF_THE_WAY void tell_handle_settled(const void *handle);
OUT_OF_THE_WAY void tell_errand_begun(struct rank *rank, const void *errand, int kind);
OUT_OF_THE_WAY void tell_errand_joined(const void *earlier, const void *later);
OUT_OF_THE_WAY void tell_errand_awaited(struct rank *rank, const void *errand);
OUT_OF_THE_WAY void tell_errand_polled(struct rank *rank, const void *errand);
OUT_OF_THE_WAY void tell_errand_ended(const void *errand);
OUT_OF_THE_WAY void tell_looked(struct rank *rank, bool has_found);
OUT_OF_THE_WAY void tell_window_accessed(const struct window_access *access);
OUT_OF_THE_WAY void tell_access_completed(const struct win *win, const void *errand);
OUT_OF_THE_WAY void tell_window_synchronised(const struct window_news *news);
OUT_OF_THE_WAY void tell_file_opened(struct rank *rank, const struct file *file);
OUT_OF_THE_WAY void tell_file_closed(struct rank *rank, const struct file *file);
OUT_OF_THE_WAY void tell_file_accessed(const struct file_access *access);
OUT_OF_THE_WAY void tell_partitioned_started(const struct partitioned_news *news);
OUT_OF_THE_WAY void tell_partition_used(const struct partitioned_news *news, int partition);
OUT_OF_THE_WAY void tell_departed(const struct passage *passage);
OUT_OF_THE_WAY void tell_arrived(const struct passage *passage);
bool tell_job_ended(void);

/* From one rank to another, by the model that the platform asks for, and unseen. */
static inline void send_unobserved(struct transfer *transfer, const struct rank *from,
                                   const struct rank *to, double bytes, enum copier copier,
                                   void (*arrived)(struct transfer *transfer))
{
    if (UNLIKELY(nodes_are_modelled))
        node_send(transfer, core_at(from->process.index), core_at(to->process.index), bytes, copier,
                  arrived);
    else
        network_send(transfer, from->host, to->host, bytes, arrived);
}

OUT_OF_THE_WAY void send_observed(struct transfer *transfer, const struct rank *from,
                                  const struct rank *to, double bytes, enum copier copier,
                                  void (*arrived)(struct transfer *transfer));

/* The same, in the observers' sight. */
static inline void send_copied_by(struct transfer *transfer, const struct rank *from,
                                  const struct rank *to, double bytes, enum copier copier,
                                  void (*arrived)(struct transfer *transfer))
{
    if (UNLIKELY(observers))
        send_observed(transfer, from, to, bytes, copier, arrived);
    else
        send_unobserved(transfer, from, to, bytes, copier, arrived);
}

static inline void send_between(struct transfer *transfer, const struct rank *from,
                                const struct rank *to, double bytes,
                                void (*arrived)(struct transfer *transfer))
{
    send_copied_by(transfer, from, to, bytes, COPIER_NONE, arrived);
}

#endif
