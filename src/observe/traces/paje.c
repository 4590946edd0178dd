/* Paje, with the names of types, containers and states that SimGrid's traces have. */
#include "observe/traces/formats.h"
#include "settings/settings.h"

#include <inttypes.h>

enum record {
    DEFINE_CONTAINER_TYPE = 0,
    DEFINE_VARIABLE_TYPE = 1,
    DEFINE_STATE_TYPE = 2,
    DEFINE_LINK_TYPE = 4,
    DEFINE_VALUE = 5,
    CREATE_CONTAINER = 6,
    DESTROY_CONTAINER = 7,
    SET_VARIABLE = 8,
    ADD_VARIABLE = 9,
    SUBTRACT_VARIABLE = 10,
    PUSH_STATE = 12,
    POP_STATE = 13,
    START_LINK = 15,
    END_LINK = 16
};

/* A letter stands for each field. */
static const struct {
    enum record record;
    const char *name, *fields;
} definitions[] = {
    {DEFINE_CONTAINER_TYPE, "PajeDefineContainerType", "atn"},
    {DEFINE_VARIABLE_TYPE, "PajeDefineVariableType", "atnc"},
    {DEFINE_STATE_TYPE, "PajeDefineStateType", "atn"},
    {DEFINE_LINK_TYPE, "PajeDefineLinkType", "atSEn"},
    {DEFINE_VALUE, "PajeDefineEntityValue", "atnc"},
    {CREATE_CONTAINER, "PajeCreateContainer", "datCn"},
    {DESTROY_CONTAINER, "PajeDestroyContainer", "dtn"},
    {SET_VARIABLE, "PajeSetVariable", "dtCx"},
    {ADD_VARIABLE, "PajeAddVariable", "dtCx"},
    {SUBTRACT_VARIABLE, "PajeSubVariable", "dtCx"},
    {PUSH_STATE, "PajePushState", "dtCv"},
    {POP_STATE, "PajePopState", "dtC"},
    {START_LINK, "PajeStartLink", "dtCvsk"},
    {END_LINK, "PajeEndLink", "dtCvek"},
};

static const char *const fields[] = {
    ['a'] = "Alias string",
    ['t'] = "Type string",
    ['n'] = "Name string",
    ['c'] = "Color color",
    ['S'] = "StartContainerType string",
    ['E'] = "EndContainerType string",
    ['d'] = "Time date",
    ['C'] = "Container string",
    ['x'] = "Value double",
    ['v'] = "Value string",
    ['s'] = "StartContainer string",
    ['e'] = "EndContainer string",
    ['k'] = "Key string",
};

static const char *const colours[CALL_CLASSES] = {
    [CALL_SENDS] = "0 0 1",
    [CALL_STARTS_SEND] = "0.5 0.5 1",
    [CALL_RECEIVES] = "1 0 0",
    [CALL_STARTS_RECEIVE] = "1 0.5 0.5",
    [CALL_EXCHANGES] = "0.6 0 0.8",
    [CALL_WAITS] = "1 0.8 0",
    [CALL_POLLS] = "0.6 0.6 0",
    [CALL_SYNCHRONISES] = "0 0.4 0.8",
    [CALL_IS_COLLECTIVE] = "1 0.5 0",
    [CALL_USES_FILE] = "0.5 0.3 0.1",
    [CALL_IS_ONE_SIDED] = "0 0.7 0.7",
    [CALL_IS_OTHER] = "0.6 0.6 0.6",
};

static FILE *file;

static void begin(enum record record, double date)
{
    fprintf(file, "%d %.*f ", record, (int)settings.trace_precision, date);
}

/* The format has no way to write a quote inside quotes. */
static void end_with_name(const char *name)
{
    fputc('"', file);
    for (; *name; name++)
        fputc(*name == '"' ? '\'' : *name, file);
    fputs("\"\n", file);
}

/* A main thread is its rank's container. The others lie inside that, and have types of their own.
 */
static void write_track(const char *before, const struct trace_event *event)
{
    fprintf(file, event->track > 0 ? "%sr%d.%u" : "%sr%d", before, event->rank, event->track);
}

static void write_state(const struct trace_event *event, const char *value, size_t number)
{
    const char *type = event->track > 0 ? "T" : "";

    begin(value ? PUSH_STATE : POP_STATE, event->date);
    write_track(event->track > 0 ? "TS " : "S ", event);
    if (value)
        fprintf(file, *value == 'f' ? " %s%s%zu" : " %s%s", type, value, number);
    fputc('\n', file);
}

static void write_head(const struct trace_job *job)
{
    fprintf(file, "#This file was generated using " PACKAGE_NAME "-" PACKAGE_VERSION "\n#[%s]\n",
            job->command);
    for (size_t i = 0; i < job->comment.count; i++)
        fprintf(file, "# %s\n", (const char *)job->comment.items[i]);
    for (size_t i = 0; i < LENGTH_OF(definitions); i++) {
        fprintf(file, "%%EventDef %s %d\n", definitions[i].name, definitions[i].record);
        for (const char *field = definitions[i].fields; *field; field++)
            fprintf(file, "%%       %s\n", fields[(int)*field]);
        if (definitions[i].record == START_LINK && settings.trace_sizes)
            fputs("%       Size int\n", file);
        fputs("%EndEventDef\n", file);
    }
}

static bool has_hosts(void)
{
    return settings.trace_grouped || settings.trace_resources;
}

static void define_values(const struct trace_job *job, const char *type)
{
    fprintf(file, "%d %sc %sS computing \"0 0.7 0.4\"\n", DEFINE_VALUE, type, type);
    fprintf(file, "%d %sw %sS \"" PAUSE_NAME "\" \"0.8 0.8 0.8\"\n", DEFINE_VALUE, type, type);
    for (size_t i = 0; i < job->results->functions.count; i++) {
        const char *name = function_name(job, i);
        fprintf(file, "%d %sf%zu %sS \"%s%s\" \"%s\"\n", DEFINE_VALUE, type, i, type,
                *name == 'M' ? "P" : "", name, colours[call_class_of(name)]);
    }
}

static void define_types(const struct trace_job *job)
{
    if (has_hosts())
        fprintf(file, "%d H 0 HOST\n", DEFINE_CONTAINER_TYPE);
    fprintf(file, "%d R %s MPI\n", DEFINE_CONTAINER_TYPE, settings.trace_grouped ? "H" : "0");
    fprintf(file, "%d S R MPI_STATE\n", DEFINE_STATE_TYPE);
    fprintf(file, "%d M 0 R R MPI_LINK\n", DEFINE_LINK_TYPE);
    define_values(job, "");
    if (track_count() > process_count()) {
        fprintf(file, "%d T R THREAD\n", DEFINE_CONTAINER_TYPE);
        fprintf(file, "%d TS T THREAD_STATE\n", DEFINE_STATE_TYPE);
        define_values(job, "T");
    }
    if (!settings.trace_resources)
        return;
    fprintf(file, "%d L 0 LINK\n", DEFINE_CONTAINER_TYPE);
    fprintf(file, "%d s H speed \"1 1 1\"\n", DEFINE_VARIABLE_TYPE);
    fprintf(file, "%d su H speed_used \"0.5 0.5 0.5\"\n", DEFINE_VARIABLE_TYPE);
    fprintf(file, "%d b L bandwidth \"1 1 1\"\n", DEFINE_VARIABLE_TYPE);
    fprintf(file, "%d bu L bandwidth_used \"0.5 0.5 0.5\"\n", DEFINE_VARIABLE_TYPE);
}

static void write_variable(enum record record, double date, const char *type, char prefix,
                           size_t number, double value)
{
    begin(record, date);
    fprintf(file, "%s %c%zu %.17g\n", type, prefix, number, value);
}

static void create_containers(const struct trace_job *job)
{
    for (size_t i = 0; has_hosts() && i < job->hosts.count; i++) {
        const struct cpu *cpu = job->hosts.items[i];
        begin(CREATE_CONTAINER, 0);
        fprintf(file, "h%zu H 0 ", i);
        end_with_name(host_name(job, i).text);
        if (settings.trace_resources) {
            write_variable(SET_VARIABLE, 0, "s", 'h', i, cpu->spec->speed);
            write_variable(SET_VARIABLE, 0, "su", 'h', i, 0);
        }
    }
    for (size_t i = 0; settings.trace_resources && i < used_links.count; i++) {
        struct used_link *link = used_links.items[i];
        begin(CREATE_CONTAINER, 0);
        fprintf(file, "l%" PRIu32 " L 0 ", link->id);
        end_with_name(used_link_name(link));
        write_variable(SET_VARIABLE, 0, "b", 'l', link->id, link->bandwidth);
        write_variable(SET_VARIABLE, 0, "bu", 'l', link->id, 0);
    }
    for (int rank = 0; rank < job->results->rank_count; rank++) {
        begin(CREATE_CONTAINER, 0);
        if (settings.trace_grouped)
            fprintf(file, "r%d R h%zu \"rank-%d\"\n", rank, job->host_of_rank[rank], rank);
        else
            fprintf(file, "r%d R 0 \"rank-%d\"\n", rank, rank);
        for (unsigned track = 1; track < tracks_of(rank); track++) {
            begin(CREATE_CONTAINER, 0);
            fprintf(file, "r%d.%u T r%d \"rank-%d-thread-%u\"\n", rank, track, rank, rank, track);
        }
    }
}

static void write_burst(const struct trace_job *job, const struct trace_event *event)
{
    const struct burst_record *burst = &event->burst;
    bool begins = event->kind == BURST_BEGINS;

    if (settings.trace_computing)
        write_state(event, begins ? "c" : NULL, 0);
    if (settings.trace_resources)
        write_variable(begins ? ADD_VARIABLE : SUBTRACT_VARIABLE, event->date, "su", 'h',
                       job->host_of_rank[event->rank], burst->flops / (burst->end - burst->start));
}

static void write_message(const struct trace_event *event)
{
    const struct message_record *message = &event->message;
    bool starts = event->kind == MESSAGE_SENT;

    begin(starts ? START_LINK : END_LINK, event->date);
    fprintf(file, "M 0 PTP r%d %d_%d_%d_%" PRIu64, event->rank, message->from + 1, message->to + 1,
            message->tag, message->send_order);
    if (starts && settings.trace_sizes)
        fprintf(file, " %.0f", message->bytes);
    fputc('\n', file);
}

static void write_event(const struct trace_job *job, const struct trace_event *event)
{
    switch (event->kind) {
    case CALL_BEGINS:
        write_state(event, "f", event->call.site->kept->function);
        break;
    case PAUSE_BEGINS:
        write_state(event, "w", 0);
        break;
    case CALL_ENDS:
    case PAUSE_ENDS:
        write_state(event, NULL, 0);
        break;
    case OPERATION:
        break;
    case BURST_BEGINS:
    case BURST_ENDS:
        write_burst(job, event);
        break;
    case MESSAGE_SENT:
    case MESSAGE_RECEIVED:
        write_message(event);
        break;
    case LINK_LOAD_CHANGES:
        write_variable(event->load.change < 0 ? SUBTRACT_VARIABLE : ADD_VARIABLE, event->date, "bu",
                       'l', event->load.link->id, fabs(event->load.change));
        break;
    }
}

bool paje_write(const struct trace_job *job)
{
    double end = job->results->seconds;

    if (!output_open(job->output))
        return false;
    file = job->output->stream;
    write_head(job);
    define_types(job);
    create_containers(job);
    for (const struct trace_event *event; !ferror(file) && (event = events_next());) {
        write_event(job, event);
        end = fmax(end, event->date);
    }
    for (int rank = 0; rank < job->results->rank_count; rank++) {
        begin(DESTROY_CONTAINER, end);
        fprintf(file, "R r%d\n", rank);
    }
    return output_finish(job->output, output_close(job->output));
}
