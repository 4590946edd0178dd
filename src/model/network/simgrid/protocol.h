/*
 * What the library and the SimGrid plug-in say to each other, on the plug-in's standard input,
 * which is a socket. Each request gets one reply, and the first reply says that it has started.
 */
#ifndef ORRERY_MODEL_NETWORK_SIMGRID_PROTOCOL_H
#define ORRERY_MODEL_NETWORK_SIMGRID_PROTOCOL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Start these messages at `date`, then run until one arrives, or else until `horizon`. */
struct request_head {
    double date, horizon;
    uint64_t order_count;
};

/* Followed by the two hosts' names, each with its terminator. */
struct order {
    uint64_t ticket;
    double bytes;
    uint32_t source_size, destination_size;
};

/* Followed by the tickets of the messages that arrived at `date`. */
struct reply_head {
    double date;
    uint64_t arrival_count;
};

/* One end of the socket, buffered both ways. Set `socket` and leave the rest zero. */
struct channel {
    int socket;
    struct backlog {
        size_t start, end;
        char bytes[1 << 14];
    } in, out;
};

/* Each returns false if the other end has gone. */
bool channel_put(struct channel *channel, const void *data, size_t size);
bool channel_flush(struct channel *channel);
bool channel_get(struct channel *channel, void *data, size_t size);

#endif
