/* Paraver: the records (.prv), their labels (.pcf), and the names of rows (.row). */
#include "base/drafts.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/signal_mask.h"
#include "base/text.h"
#include "observe/files/job_output.h"
#include "observe/traces/extrae.h"
#include "observe/traces/formats.h"
#include "observe/traces/objects.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_RANKS_OPENED = 65535
};

static struct output labels, rows;
static struct function_code *codes;
static int *cpu_of_rank; /* Paraver numbers them from 1, host after host */
static int *ranks_of_host;

static void prepare_companion(struct output *companion, const struct output *output,
                              const char *suffix)
{
    char *name =
        format_text("%.*s%s", (int)(strlen(output->name) - strlen(".prv")), output->name, suffix);

    output_prepare(companion, name, "the trace");
    free(name);
}

/* At the start, and at the end for a job that has grown. */
static void warn_if_too_wide(const struct output *output)
{
    static bool has_warned;

    if (has_warned || process_count() <= MOST_RANKS_OPENED)
        return;
    has_warned = true;
    warn("%s has %zu ranks, but Paraver opens at most 65,535. OTF2 has no such limit", output->name,
         process_count());
}

void paraver_prepare(const struct output *output)
{
    warn_if_too_wide(output);
    prepare_companion(&labels, output, ".pcf");
    prepare_companion(&rows, output, ".row");
}

static void number_functions(const struct trace_job *job)
{
    codes = allocate(job->results->functions.count + 1, sizeof *codes);
    for (size_t i = 0; i < job->results->functions.count; i++)
        codes[i] = extrae_code_of(function_name(job, i), i);
}

static void number_cpus(const struct trace_job *job)
{
    int *taken = allocate(job->hosts.count, sizeof *taken);

    ranks_of_host = allocate_zeroed(job->hosts.count, sizeof *ranks_of_host);
    cpu_of_rank = allocate((size_t)job->results->rank_count, sizeof *cpu_of_rank);
    for (int rank = 0; rank < job->results->rank_count; rank++)
        ranks_of_host[job->host_of_rank[rank]]++;
    for (size_t host = 0; host < job->hosts.count; host++)
        taken[host] = host > 0 ? taken[host - 1] + ranks_of_host[host - 1] : 0;
    for (int rank = 0; rank < job->results->rank_count; rank++)
        cpu_of_rank[rank] = ++taken[job->host_of_rank[rank]];
    free(taken);
}

static const struct group *group_numbered(unsigned number)
{
    return ((const struct traced_object *)traced_groups.items[number])->members;
}

static void write_members(FILE *file, const struct group *group)
{
    for (int rank = 0; rank < group->size; rank++)
        fprintf(file, ":%d", group_process(group, rank) + 1);
}

static void write_comm(FILE *file, const struct traced_object *comm)
{
    const struct group *group = group_numbered(comm->group);
    const struct group *peers = group_numbered(comm->peer_group);

    fprintf(file, "c:1:%u:%d", comm->number + 1, group->size + (peers == group ? 0 : peers->size));
    write_members(file, group);
    if (peers != group)
        write_members(file, peers);
    fputc('\n', file);
}

static void write_head(FILE *file, const struct trace_job *job)
{
    fprintf(file, "#Paraver (01/01/2000 at 00:00):%llu_ns:%zu", nanoseconds(job->results->seconds),
            job->hosts.count);
    for (size_t host = 0; host < job->hosts.count; host++)
        fprintf(file, "%c%d", host == 0 ? '(' : ',', ranks_of_host[host]);
    fprintf(file, "):1:%d", job->results->rank_count);
    for (int rank = 0; rank < job->results->rank_count; rank++)
        fprintf(file, "%c%u:%zu", rank == 0 ? '(' : ',', tracks_of(rank),
                job->host_of_rank[rank] + 1);
    fprintf(file, "),%zu\n", traced_comms.count);
    for (size_t i = 0; i < traced_comms.count; i++)
        write_comm(file, traced_comms.items[i]);
    for (size_t i = 0; i < job->comment.count; i++)
        fprintf(file, "# %s\n", (const char *)job->comment.items[i]);
}

/* CPU, application, task and thread, and then a date. */
static void write_place(FILE *file, const char *before, int rank, unsigned track, double date)
{
    fprintf(file, "%s:%d:1:%d:%u:%llu", before, cpu_of_rank[rank], rank + 1, track + 1,
            nanoseconds(date));
}

static void write_state(FILE *file, const struct trace_event *event, double end, int state)
{
    if (nanoseconds(end) == nanoseconds(event->date))
        return;
    write_place(file, "1", event->rank, event->track, event->date);
    fprintf(file, ":%llu:%d\n", nanoseconds(end), state);
}

static void write_operation(FILE *file, const struct trace_event *event)
{
    const struct traced_operation *it = &event->operation;
    bool is_collective =
        it->kind == OPERATION_COLLECTIVE_ENTERED || it->kind == OPERATION_COLLECTIVE_STARTS;

    if (!is_collective && it->kind != OPERATION_ACCESS && it->kind != OPERATION_FILE_STARTS)
        return;
    write_place(file, "2", event->rank, event->track, event->date);
    if (is_collective)
        fprintf(file, ":%d:%" PRIu64 ":%d:%" PRIu64 ":%d:%u", TYPE_COLLECTIVE_SENT, it->sent,
                TYPE_COLLECTIVE_RECEIVED, it->received, TYPE_COLLECTIVE_COMM, it->object + 1);
    else if (it->kind == OPERATION_ACCESS)
        fprintf(file, ":%d:%" PRIu64 ":%d:%d", TYPE_ONE_SIDED_SIZE,
                it->sent ? it->sent : it->received, TYPE_ONE_SIDED_TARGET, it->peer);
    else
        fprintf(file, ":%d:%" PRIu64, TYPE_IO_SIZE, it->sent);
    if (it->is_root)
        fprintf(file, ":%d:1", TYPE_COLLECTIVE_ROOT);
    fputc('\n', file);
}

static void write_event(FILE *file, const struct trace_event *event)
{
    if (event->kind == CALL_BEGINS || event->kind == CALL_ENDS) {
        const struct function_code *code = &codes[event->call.site->kept->function];
        write_state(file, event, event->call.end, code->state);
        write_place(file, "2", event->rank, event->track, event->date);
        fprintf(file, ":%d:%d\n", code->type, event->kind == CALL_BEGINS ? code->value : 0);
    } else if (event->kind == BURST_BEGINS) {
        write_state(file, event, event->burst.end, STATE_RUNNING);
    } else if (event->kind == PAUSE_BEGINS) {
        write_state(file, event, event->pause.end, STATE_SYNCHRONISATION);
    } else if (event->kind == OPERATION) {
        write_operation(file, event);
    } else if (event->kind == MESSAGE_SENT) {
        const struct message_record *message = &event->message;
        write_place(file, "3", message->from, event->track, message->sent);
        fprintf(file, ":%llu", nanoseconds(message->departure));
        write_place(file, "", message->to, track_of(message->to, message->to_thread),
                    message->awaited);
        fprintf(file, ":%llu:%.0f:%d\n", nanoseconds(message->received), message->bytes,
                message->tag);
    }
}

static void write_records(FILE *file, const struct trace_job *job)
{
    write_head(file, job);
    for (const struct trace_event *event; !ferror(file) && (event = events_next());)
        write_event(file, event);
}

static bool is_first_with_value(size_t function)
{
    for (size_t i = 0; i < function; i++)
        if (codes[i].value == codes[function].value)
            return false;
    return true;
}

static void write_labels(FILE *file, const struct trace_job *job)
{
    static const char *const types[] = {"MPI Point-to-point", "MPI Collective Comm", "MPI Other",
                                        "MPI One-sided", "MPI I/O"};
    static const struct {
        int type;
        const char *label;
    } quantities[] = {{TYPE_COLLECTIVE_SENT, "Send Size in MPI Global OP"},
                      {TYPE_COLLECTIVE_RECEIVED, "Recv Size in MPI Global OP"},
                      {TYPE_COLLECTIVE_ROOT, "Root in MPI Global OP"},
                      {TYPE_COLLECTIVE_COMM, "Communicator in MPI Global OP"},
                      {TYPE_ONE_SIDED_SIZE, "MPI One-sided size"},
                      {TYPE_ONE_SIDED_TARGET, "MPI One-sided target rank"},
                      {TYPE_IO_SIZE, "MPI-IO size in bytes"}};

    fputs("DEFAULT_OPTIONS\n\nLEVEL THREAD\nUNITS NANOSEC\n\n\nSTATES\n", file);
    for (int state = 0; state < STATES; state++)
        fprintf(file, "%d %s\n", state, extrae_states[state]);
    for (int type = TYPE_POINT_TO_POINT; type <= TYPE_IO; type++) {
        fprintf(file, "\n\nEVENT_TYPE\n9 %d %s\nVALUES\n0 Outside MPI\n", type,
                types[type - TYPE_POINT_TO_POINT]);
        for (size_t i = 0; i < job->results->functions.count; i++) {
            if (codes[i].type == type && is_first_with_value(i))
                fprintf(file, "%d %s\n", codes[i].value, codes[i].label);
        }
    }
    fputs("\n\nEVENT_TYPE\n", file);
    for (size_t i = 0; i < LENGTH_OF(quantities); i++)
        fprintf(file, "1 %d %s\n", quantities[i].type, quantities[i].label);
    fputc('\n', file);
}

static void write_rows(FILE *file, const struct trace_job *job)
{
    fprintf(file, "LEVEL NODE SIZE %zu\n", job->hosts.count);
    for (size_t host = 0; host < job->hosts.count; host++)
        fprintf(file, "%s\n", host_name(job, host).text);
    fprintf(file, "\nLEVEL THREAD SIZE %zu\n", track_count());
    for (int rank = 0; rank < job->results->rank_count; rank++)
        for (unsigned track = 0; track < tracks_of(rank); track++)
            fprintf(file, track > 0 ? "rank %d, thread %u\n" : "rank %d\n", rank, track);
}

static bool draft(struct output *output, void (*write)(FILE *file, const struct trace_job *job),
                  const struct trace_job *job)
{
    if (!output_open(output))
        return false;
    write(output->stream, job);
    return output_close(output);
}

bool paraver_write(const struct trace_job *job)
{
    warn_if_too_wide(job->output);
    number_functions(job);
    number_cpus(job);

    bool is_good = draft(job->output, write_records, job) && draft(&labels, write_labels, job) &&
                   draft(&rows, write_rows, job);
    sigset_t mask = signal_mask_block_all();
    is_good = output_finish(&labels, is_good);
    is_good = output_finish(&rows, is_good);
    is_good = output_finish(job->output, is_good);
    signal_mask_restore(&mask);
    return is_good;
}
