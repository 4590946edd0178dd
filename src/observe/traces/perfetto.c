/* The JSON trace events that Perfetto opens: a process for each host, a thread for each track. */
#include "base/memory.h"
#include "observe/files/json.h"
#include "observe/traces/formats.h"

#include <inttypes.h>
#include <stdlib.h>

static const double NANOSECONDS_PER_UNIT = 1e3;

static FILE *file;

/* What is the same in each slice of a site or a region, quoted once. */
static char **site_fields, **region_fields;

static char *slice_fields(const char *name, const char *category, const char *place)
{
    char *quoted_name = json_quote(name);
    char *quoted_place = json_quote(place);
    char *fields = format_text("\"name\":%s,\"cat\":\"%s\",\"args\":{\"at\":%s}", quoted_name,
                               category, quoted_place);

    free(quoted_name);
    free(quoted_place);
    return fields;
}

static void quote_places(void)
{
    site_fields = allocate(sites.count + 1, sizeof *site_fields);
    region_fields = allocate(regions.count + 1, sizeof *region_fields);
    for (size_t i = 0; i < sites.count; i++) {
        const struct site *site = sites.items[i];
        site_fields[i] = slice_fields(site->name, "mpi", site->place->label);
    }
    for (size_t i = 0; i < regions.count; i++) {
        const struct region *region = regions.items[i];
        region_fields[i] = slice_fields("computing", "compute", region->label);
    }
}

static void write_text(const char *before, const char *text, const char *after)
{
    char *quoted = json_quote(text);

    fprintf(file, "%s%s%s", before, quoted, after);
    free(quoted);
}

static void write_head(const struct trace_job *job)
{
    write_text("{\"displayTimeUnit\":\"ns\",\"otherData\":{\"command\":", job->command,
               ",\"comment\":[");
    for (size_t i = 0; i < job->comment.count; i++)
        write_text(i > 0 ? "," : "", job->comment.items[i], "");
    fputs("]},\"traceEvents\":[", file);
    for (size_t host = 0; host < job->hosts.count; host++) {
        fprintf(file, "%s\n{\"ph\":\"M\",\"pid\":%zu,\"name\":\"process_name\",",
                host > 0 ? "," : "", (size_t)job->results->rank_count + host + 1);
        write_text("\"args\":{\"name\":", host_name(job, host).text, "}}");
    }
}

/* Processes and threads share their numbers, which start at 1. */
static void begin_event(const struct trace_job *job, char phase, int rank, unsigned track)
{
    size_t ranks = (size_t)job->results->rank_count;

    fprintf(file, ",\n{\"ph\":\"%c\",\"pid\":%zu,\"tid\":%zu,", phase,
            ranks + job->host_of_rank[rank] + 1, track * (ranks + job->hosts.count) + rank + 1);
}

/* A rank's other threads come right after it. */
static void name_tracks(const struct trace_job *job)
{
    size_t place = 0;

    for (int rank = 0; rank < job->results->rank_count; rank++) {
        for (unsigned track = 0; track < tracks_of(rank); track++) {
            begin_event(job, 'M', rank, track);
            fprintf(file, "\"name\":\"thread_name\",\"args\":{\"name\":\"rank %d", rank);
            fprintf(file, track > 0 ? ", thread %u\"}}" : "\"}}", track);
            if (track_count() == process_count())
                continue;
            begin_event(job, 'M', rank, track);
            fprintf(file, "\"name\":\"thread_sort_index\",\"args\":{\"sort_index\":%zu}}", place++);
        }
    }
}

static double in_units(unsigned long long nanoseconds)
{
    return (double)nanoseconds / NANOSECONDS_PER_UNIT;
}

static void write_slice(const struct trace_job *job, const struct trace_event *event, double end,
                        const char *fields)
{
    begin_event(job, 'X', event->rank, event->track);
    fprintf(file, "\"ts\":%.3f,\"dur\":%.3f,%s}", in_units(nanoseconds(event->date)),
            in_units(nanoseconds(end) - nanoseconds(event->date)), fields);
}

/* An arrow joins slices, and a call may have ended at that date, so each end has one of its own. */
static void write_message(const struct trace_job *job, const struct trace_event *event)
{
    const struct message_record *message = &event->message;
    bool is_sent = event->kind == MESSAGE_SENT;

    begin_event(job, 'X', event->rank, event->track);
    fprintf(file,
            "\"ts\":%.3f,\"dur\":0,\"name\":\"%s\",\"cat\":\"message\",\"bind_id\":%" PRIu64
            ",\"flow_%s\":true,\"args\":{\"peer\":%d,\"tag\":%d,\"bytes\":%.0f}}",
            in_units(nanoseconds(event->date)), is_sent ? "sent" : "received", message->send_order,
            is_sent ? "out" : "in", is_sent ? message->to : message->from, message->tag,
            message->bytes);
}

static void write_event(const struct trace_job *job, const struct trace_event *event)
{
    if (event->kind == CALL_BEGINS)
        write_slice(job, event, event->call.end, site_fields[event->call.site->kept->number]);
    else if (event->kind == BURST_BEGINS)
        write_slice(job, event, event->burst.end, region_fields[event->burst.region->kept->number]);
    else if (event->kind == PAUSE_BEGINS)
        write_slice(job, event, event->pause.end, "\"name\":\"" PAUSE_NAME "\",\"cat\":\"thread\"");
    else if (event->kind == MESSAGE_SENT || event->kind == MESSAGE_RECEIVED)
        write_message(job, event);
}

bool perfetto_write(const struct trace_job *job)
{
    if (!output_open(job->output))
        return false;
    file = job->output->stream;
    quote_places();
    write_head(job);
    name_tracks(job);
    for (const struct trace_event *event; !ferror(file) && (event = events_next());)
        write_event(job, event);
    fputs("\n]}\n", file);
    return output_finish(job->output, output_close(job->output));
}
