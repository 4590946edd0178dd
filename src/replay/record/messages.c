/* The lines of sends, receives and probes. Peers are written as ranks of the world. */
#include "base/map.h"
#include "base/memory.h"
#include "mpi/core/job.h"
#include "mpi/p2p/exchange.h"
#include "replay/record/recording.h"

/* The latest two parts of a request, which are both of an exchange when it posts them. */
static struct {
    const struct request *whole, *part;
} parts[2];

/* Of each message's address, when it was last used. Pools keep the addresses few. */
static struct map send_dates;

static void on_part(const struct request *whole, const struct request *part)
{
    parts[0] = parts[1];
    parts[1].whole = whole;
    parts[1].part = part;
}

static const struct request *whole_of(const struct request *request)
{
    if (request->kind)
        return request;
    return parts[0].part == request ? parts[0].whole : parts[1].whole;
}

static bool is_recorded(const struct rank *self, const struct envelope *envelope)
{
    unsigned channel = envelope->context % CHANNELS;

    return channel != CHANNEL_COLLECTIVE && channel != CHANNEL_LOCAL_COLLECTIVE &&
           !recording_of(self)->is_opaque;
}

static enum visibility visibility_of(const struct envelope *envelope)
{
    return envelope->context % CHANNELS == CHANNEL_USER ? FOR_ALL : FOR_US;
}

static void write_size(const struct buffer *buffer)
{
    struct traced_type type = traced_type_of(buffer->type);

    line_number(buffer->count * type.scale);
    line_number(type.number);
}

static void finish_line(const struct rank *self, const struct envelope *envelope,
                        const struct tracked *tracked)
{
    if (envelope->context != self->job->context)
        line_option(OPTION_CONTEXT, envelope->context);
    if (tracked && tracked->id > 0)
        line_option(OPTION_ID, tracked->id);
    line_end();
}

static void on_send(const struct message *message, double date, int mode, bool is_blocking)
{
    const struct rank *self = message->from;
    const struct envelope *envelope = &message->entry.envelope;
    struct request_key key = {self->process.index, message->to->process.index, envelope->tag};
    struct tracked *tracked = NULL;

    if (!is_recorded(self, envelope))
        return;

    void **slot = map_slot(&send_dates, &message, sizeof message);
    if (!*slot)
        *slot = allocate(1, sizeof date);
    *(double *)*slot = date;

    recording_write_packing(self);

    off_t line =
        recording_begin_line(self, visibility_of(envelope), trace_send_names[mode][is_blocking]);
    line_number(key.destination);
    line_number(key.tag);
    write_size(&message->data);
    if (!is_blocking && mode == SEND_BUFFERED) {
        /* It is complete, and nothing will wait for it. */
        line_option(OPTION_ID, 0);
    } else if (!is_blocking) {
        tracked = requests_track(self, whole_of(&message->send->request), key, false);
        tracked->visibility = visibility_of(envelope);
        tracked->line = line;
    }
    finish_line(self, envelope, tracked);
}

/* Our own messages have no communicator, and their sources are found when they match. */
static int world_source(const struct receive *receive)
{
    int source = receive->entry.envelope.source;

    if (source == MPI_ANY_SOURCE || !receive->request.scope)
        return TRACE_ANY_SOURCE;
    return group_process(request_comm(&receive->request)->peers, source);
}

static void on_receive(const struct receive *receive, double date)
{
    const struct rank *self = receive->request.owner;
    const struct envelope *pattern = &receive->entry.envelope;
    struct request_key key = {world_source(receive), self->process.index,
                              pattern->tag == MPI_ANY_TAG ? TRACE_ANY_TAG : pattern->tag};

    (void)date;
    if (!is_recorded(self, pattern))
        return;

    struct tracked *tracked = requests_track(self, whole_of(&receive->request), key, false);
    tracked->visibility = visibility_of(pattern);
    tracked->line = recording_begin_line(self, tracked->visibility, tracked->id ? "irecv" : "recv");
    if (key.source == TRACE_ANY_SOURCE || key.tag == TRACE_ANY_TAG) {
        requests_note_wildcard(tracked, receive);
    } else {
        line_number(key.source);
        line_number(key.tag);
    }
    write_size(&receive->buffer);
    finish_line(self, pattern, tracked);
}

static void on_probe(const struct rank *self, const struct message *message)
{
    const double *date = map_get(&send_dates, &message, sizeof message);

    recording_found(self, *date);
    line_begin(self->process.index, FOR_US, "probe");
    line_number(message->from->process.index);
    line_number(message->entry.envelope.tag);
    finish_line(self, &message->entry.envelope, NULL);
}

void record_messages(struct observer *observer)
{
    observer->part_added = on_part;
    observer->send_posted = on_send;
    observer->receive_posted = on_receive;
    observer->probed = on_probe;
}
