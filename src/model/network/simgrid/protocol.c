/* Not stdio: the library stands in for that, and a program's fflush(NULL) would reach it. */
#include "model/network/simgrid/protocol.h"

#include <errno.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>

bool channel_flush(struct channel *channel)
{
    struct backlog *out = &channel->out;

    while (out->start < out->end) {
        ssize_t sent =
            send(channel->socket, out->bytes + out->start, out->end - out->start, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        out->start += MAX(sent, 0);
    }
    out->start = out->end = 0;
    return true;
}

bool channel_put(struct channel *channel, const void *data, size_t size)
{
    struct backlog *out = &channel->out;

    for (size_t done = 0; done < size;) {
        if (out->end == sizeof out->bytes && !channel_flush(channel))
            return false;
        size_t part = MIN(size - done, sizeof out->bytes - out->end);
        memcpy(out->bytes + out->end, (const char *)data + done, part);
        out->end += part;
        done += part;
    }
    return true;
}

static bool refill(struct channel *channel)
{
    struct backlog *in = &channel->in;
    ssize_t received = 0;

    do
        received = recv(channel->socket, in->bytes, sizeof in->bytes, 0);
    while (received < 0 && errno == EINTR);
    in->start = 0;
    in->end = MAX(received, 0);
    return received > 0;
}

bool channel_get(struct channel *channel, void *data, size_t size)
{
    struct backlog *in = &channel->in;

    for (size_t done = 0; done < size;) {
        if (in->start == in->end && !refill(channel))
            return false;
        size_t part = MIN(size - done, in->end - in->start);
        memcpy((char *)data + done, in->bytes + in->start, part);
        in->start += part;
        done += part;
    }
    return true;
}
