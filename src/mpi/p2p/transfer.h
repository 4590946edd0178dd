/*
 * The point-to-point protocol. A send or a receive is stamped with its owner's clock, and reaches
 * the queues when the engine gets there. Only receive_report() may suspend.
 *
 * Data is copied when the two sides match; what follows is timing alone. A send that completes
 * early keeps the user's buffer until its owner asks for it, so most payloads are copied once.
 */
#ifndef ORRERY_MPI_P2P_TRANSFER_H
#define ORRERY_MPI_P2P_TRANSFER_H

#include "base/memory.h"
#include "model/network/network.h"
#include "mpi/core/request.h"
#include "mpi/datatype/buffer.h"

enum send_mode {
    SEND_STANDARD,
    SEND_BUFFERED,
    SEND_SYNCHRONOUS
};

/* What the program said that a message holds, and where. */
struct declaration {
    struct datatype *type;
    uintptr_t site; /* 0 for a message of our own */
};

struct send {
    struct request request;
    struct message *message; /* while it still needs the buffer, or has the send wait for it */
};

struct receive {
    struct request request; /* its `bytes` is the whole message's, even if that did not fit */
    struct queue_entry entry;
    struct buffer buffer;
    struct event posting;
    uintptr_t site; /* 0 for a receive of our own */
    bool is_matched;
    float unpacking; /* seconds of its overhead; set once the request has bytes */
};

struct message {
    struct queue_entry entry;
    struct rank *from, *to;
    struct buffer data;
    MPI_Count bytes;
    struct declaration declaration; /* whose type is held until the data is dropped */
    struct send *send;
    struct receive *receive;
    struct comm *claimed_on; /* by a matched probe, and held until it is received */
    const struct bulk *bulk; /* NULL, unless it stands for many. It then carries no data */
    bool is_eager;           /* travels without waiting for a receive */
    bool holds_sender;       /* whose send completes when it arrives */
    bool costs_receiver;
    bool owns_data, is_claimed, has_arrived, is_cancelled;
    struct transfer transfer;
};

/* Where a message goes, and how the receiver will know it. */
struct destination {
    struct rank *rank;
    struct envelope envelope;
    struct declaration declaration;
    bool takes_data;         /* which is a copy from pool_take() */
    const struct bulk *bulk; /* lasts, or is NULL */
};

/* Only for the next, which is inline so that its arguments go straight into the message. */
void message_post(struct message *message, enum send_mode mode, bool is_blocking, double *clock);

/* The request must be pending. `clock` is advanced by the overhead of the send. */
static ALWAYS_INLINE void send_post(struct send *send, struct destination to,
                                    const struct buffer *data, enum send_mode mode,
                                    bool is_blocking, double *clock)
{
    struct message *message = pool_take(sizeof *message);

    message->entry.envelope = to.envelope;
    message->from = send->request.owner;
    message->to = to.rank;
    message->data = *data;
    message->bytes = buffer_bytes(&message->data);
    message->declaration = to.declaration;
    if (LIKELY(to.declaration.site))
        datatype_hold(to.declaration.type);
    message->send = send;
    message->receive = NULL;
    message->bulk = to.bulk;
    message->owns_data = to.takes_data;
    message->is_claimed = false;
    message->has_arrived = false;
    message->is_cancelled = false;
    send->message = message;
    message_post(message, mode, is_blocking, clock);
}

/* What a non-blocking send and its receive take from two cores of such hosts. */
double transfer_overheads(const struct host_spec *host, MPI_Count bytes);

/* For a message that no receive has accepted: it no longer needs the sender's buffer. */
void message_copy_data(struct message *message);

/* For the inspector: a message that it has withheld reaches its receiver's queues. */
void message_offer(struct message *message);

/* For one that no receive has accepted, and whose send waits for it: that is buffered after all. */
void message_let_sender_go(struct message *message);

/* For a complete send: the message copies what it still needs from the buffer. */
void send_keep_data(struct send *send);

static inline void send_let_go(struct send *send)
{
    if (send->message)
        send_keep_data(send);
}

/* The request must be pending, and the envelope and the buffer set. */
void receive_post(struct receive *receive, double clock);
void receive_post_unobserved(struct receive *receive, double clock); /* for a message in bulk */

/* Takes a queued message out of reach of other receives, for receive_accept(). */
void message_claim(struct message *message);
void receive_accept(struct receive *receive, struct message *message);

/* Each does nothing once its side is matched. The owner must have caught up. */
void send_cancel(struct send *send);
void receive_cancel(struct receive *receive);

/* For struct request_kind. */
int send_retire(struct request *request);
void send_describe(const struct request *request, struct wait_report *report);
int receive_report(struct request *request, MPI_Status *status);

/* A thread's search for a message. */
struct probe {
    struct request request;
    struct envelope pattern;
    struct message *found;
    struct probe *next;
};

/* Its request completes when such a message is next queued. */
void probe_post(struct probe *probe);

/* If set, is shown each match of the program's whose two sides differ in type or size. */
extern void (*transfer_on_difference)(const struct message *message, const struct receive *receive);

#endif
