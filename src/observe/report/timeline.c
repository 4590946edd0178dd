#include "observe/report/timeline.h"

#include "observe/files/json_stream.h"
#include "observe/report/arrows.h"
#include "observe/report/bins.h"
#include "observe/report/lanes.h"
#include "observe/report/pairs.h"
#include "process/process.h"

static bool has_lanes;

static void on_message(const struct message_record *message)
{
    pairs_add(message->from, message->to, message->bytes);
    arrows_add(message);
}

void timeline_start(void)
{
    static struct listener listener = {.message = on_message};

    has_lanes = process_count() <= MOST_RANKS_LISTED;
    listener.burst = has_lanes ? lanes_add_burst : bins_add_burst;
    listener.call = has_lanes ? lanes_add_call : bins_add_call;
    listener.pause = has_lanes ? lanes_add_pause : NULL;
    if (!has_lanes)
        bins_start();
    listeners_add(&listener);
}

void timeline_write(double seconds)
{
    stream_open("timeline", '{');
    if (has_lanes) {
        stream_key("ranks_per_row");
        stream_integer(1);
        lanes_write();
    } else {
        bins_write(seconds);
    }
    arrows_write();
    stream_close('}');
}
