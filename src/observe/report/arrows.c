#include "observe/report/arrows.h"

#include "observe/files/json_stream.h"
#include "observe/report/lanes.h"

enum {
    MOST_ARROWS = 1 << 15,
    MOST_IN_EXCERPTS = MOST_ARROWS / 2
};

static struct arrow {
    int from, to;
    unsigned from_thread, to_thread;
    double bytes, sent, arrival, received;
    uint32_t lot; /* a hash, as every n-th message would follow the program's own period */
    unsigned char kind;
    bool is_internal, is_in_excerpt;
} arrows[MOST_ARROWS];

static size_t arrow_count, count_in_excerpts;
static uint64_t messages_seen;

/* The sample has those whose lot has none of these bits. */
static uint32_t losing_bits;

static void thin_sample(void)
{
    double first_excerpt = lanes_first_excerpt();
    size_t kept = 0;

    losing_bits = 2 * losing_bits + 1;
    count_in_excerpts = 0;
    for (size_t i = 0; i < arrow_count; i++) {
        struct arrow *arrow = &arrows[i];

        arrow->is_in_excerpt &= arrow->received >= first_excerpt;
        count_in_excerpts += arrow->is_in_excerpt;
        if (arrow->is_in_excerpt || !(arrow->lot & losing_bits))
            arrows[kept++] = *arrow;
    }
    arrow_count = kept;
}

void arrows_add(const struct message_record *message)
{
    uint32_t lot = (uint32_t)hash_word(message->send_order);
    bool is_in_excerpt = !message->is_internal && lanes_are_in_excerpt(message->to) &&
                         count_in_excerpts < MOST_IN_EXCERPTS;

    messages_seen++;
    if (!is_in_excerpt && (lot & losing_bits))
        return;
    while (arrow_count == MOST_ARROWS)
        thin_sample();
    count_in_excerpts += is_in_excerpt;
    arrows[arrow_count++] = (struct arrow){.from = message->from,
                                           .to = message->to,
                                           .from_thread = message->from_thread,
                                           .to_thread = message->to_thread,
                                           .bytes = message->bytes,
                                           .sent = message->sent,
                                           .arrival = message->arrival,
                                           .received = message->received,
                                           .lot = lot,
                                           .kind = message->kind,
                                           .is_internal = message->is_internal,
                                           .is_in_excerpt = is_in_excerpt};
}

void arrows_write(void)
{
    stream_open("messages", '[');
    for (const struct arrow *arrow = arrows; arrow < arrows + arrow_count; arrow++) {
        stream_open(NULL, '[');
        lanes_write_number(arrow->from, arrow->from_thread);
        lanes_write_number(arrow->to, arrow->to_thread);
        stream_date(arrow->sent);
        stream_date(arrow->arrival);
        stream_integer((int64_t)arrow->bytes);
        stream_boolean(arrow->is_internal);
        stream_integer(arrow->kind);
        stream_date(arrow->received);
        stream_close(']');
    }
    stream_close(']');
    stream_key("message_count");
    stream_integer((int64_t)messages_seen);
}
