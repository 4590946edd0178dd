/* Paraver: the records (.prv), their labels (.pcf), and the names of rows (.row). */
#include "base/drafts.h"
#include "base/memory.h"
#include "base/text.h"
#include "observe/files/job_output.h"
#include "observe/traces/formats.h"

#include <stdlib.h>
#include <string.h>

/* The numbers that Paraver's stock views expect. */
enum {
    STATE_RUNNING = 1,
    TYPE_POINT_TO_POINT = 50000001,
    TYPE_COLLECTIVE,
    TYPE_OTHER,
    FIRST_OWN_VALUE = 1000
};

static const struct {
    const char *label;
    int state, type;
} classes[CALL_CLASSES] = {
    [CALL_SENDS] = {"Blocking Send", 4, TYPE_POINT_TO_POINT},
    [CALL_STARTS_SEND] = {"Immediate Send", 10, TYPE_POINT_TO_POINT},
    [CALL_RECEIVES] = {"Waiting a message", 3, TYPE_POINT_TO_POINT},
    [CALL_STARTS_RECEIVE] = {"Immediate Receive", 11, TYPE_POINT_TO_POINT},
    [CALL_EXCHANGES] = {"Send Receive", 16, TYPE_POINT_TO_POINT},
    [CALL_WAITS] = {"Wait/WaitAll", 8, TYPE_POINT_TO_POINT},
    [CALL_POLLS] = {"Test/Probe", 6, TYPE_POINT_TO_POINT},
    [CALL_SYNCHRONISES] = {"Synchronization", 5, TYPE_COLLECTIVE},
    [CALL_IS_COLLECTIVE] = {"Group Communication", 13, TYPE_COLLECTIVE},
    [CALL_USES_FILE] = {"I/O", 12, TYPE_OTHER},
    [CALL_IS_OTHER] = {"Others", 15, TYPE_OTHER},
};

/* In the order of their values, from 1. */
static const char usual_functions[] =
    "MPI_Send MPI_Recv MPI_Isend MPI_Irecv MPI_Wait MPI_Waitall MPI_Bcast MPI_Barrier MPI_Reduce "
    "MPI_Allreduce MPI_Alltoall MPI_Alltoallv MPI_Gather MPI_Gatherv MPI_Scatter MPI_Scatterv "
    "MPI_Allgather MPI_Allgatherv";

struct function_code {
    int state, type, value;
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

void paraver_prepare(const struct output *output)
{
    prepare_companion(&labels, output, ".pcf");
    prepare_companion(&rows, output, ".row");
}

static void number_functions(const struct trace_job *job)
{
    codes = allocate(job->results->functions.count + 1, sizeof *codes);
    for (size_t i = 0; i < job->results->functions.count; i++) {
        enum call_class class = call_class_of(function_name(job, i));
        int usual = text_position(usual_functions, function_name(job, i));
        codes[i] = (struct function_code){classes[class].state, classes[class].type,
                                          usual < 0 ? FIRST_OWN_VALUE + (int)i : usual + 1};
    }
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

static void write_head(FILE *file, const struct trace_job *job)
{
    fprintf(file, "#Paraver (01/01/2000 at 00:00):%llu_ns:%zu", nanoseconds(job->results->seconds),
            job->hosts.count);
    for (size_t host = 0; host < job->hosts.count; host++)
        fprintf(file, "%c%d", host == 0 ? '(' : ',', ranks_of_host[host]);
    fprintf(file, "):1:%d", job->results->rank_count);
    for (int rank = 0; rank < job->results->rank_count; rank++)
        fprintf(file, "%c1:%zu", rank == 0 ? '(' : ',', job->host_of_rank[rank] + 1);
    fputs("),0\n", file);
    for (size_t i = 0; i < job->comment.count; i++)
        fprintf(file, "# %s\n", (const char *)job->comment.items[i]);
}

/* CPU, application, task and thread, and then a date. */
static void write_place(FILE *file, const char *before, int rank, double date)
{
    fprintf(file, "%s:%d:1:%d:1:%llu", before, cpu_of_rank[rank], rank + 1, nanoseconds(date));
}

static void write_state(FILE *file, const struct trace_event *event, double end, int state)
{
    if (nanoseconds(end) == nanoseconds(event->date))
        return;
    write_place(file, "1", event->rank, event->date);
    fprintf(file, ":%llu:%d\n", nanoseconds(end), state);
}

static void write_event(FILE *file, const struct trace_event *event)
{
    if (event->kind == CALL_BEGINS || event->kind == CALL_ENDS) {
        const struct function_code *code = &codes[event->call.site->kept->function];
        write_state(file, event, event->call.end, code->state);
        write_place(file, "2", event->rank, event->date);
        fprintf(file, ":%d:%d\n", code->type, event->kind == CALL_BEGINS ? code->value : 0);
    } else if (event->kind == BURST_BEGINS) {
        write_state(file, event, event->burst.end, STATE_RUNNING);
    } else if (event->kind == MESSAGE_SENT) {
        const struct message_record *message = &event->message;
        write_place(file, "3", message->from, message->sent);
        fprintf(file, ":%llu", nanoseconds(message->departure));
        write_place(file, "", message->to, message->awaited);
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

static void write_labels(FILE *file, const struct trace_job *job)
{
    static const char *const types[] = {"MPI Point-to-point", "MPI Collective Comm", "MPI Other"};

    fputs("DEFAULT_OPTIONS\n\nLEVEL THREAD\nUNITS NANOSEC\n\n\nSTATES\n0 Idle\n1 Running\n", file);
    for (int class = 0; class < CALL_CLASSES; class ++)
        fprintf(file, "%d %s\n", classes[class].state, classes[class].label);
    for (int type = TYPE_POINT_TO_POINT; type <= TYPE_OTHER; type++) {
        fprintf(file, "\n\nEVENT_TYPE\n9 %d %s\nVALUES\n0 Outside MPI\n", type,
                types[type - TYPE_POINT_TO_POINT]);
        for (size_t i = 0; i < job->results->functions.count; i++) {
            if (codes[i].type == type)
                fprintf(file, "%d %s\n", codes[i].value, function_name(job, i));
        }
    }
    fputc('\n', file);
}

static void write_rows(FILE *file, const struct trace_job *job)
{
    fprintf(file, "LEVEL NODE SIZE %zu\n", job->hosts.count);
    for (size_t host = 0; host < job->hosts.count; host++)
        fprintf(file, "%s\n", host_name(job, host).text);
    fprintf(file, "\nLEVEL THREAD SIZE %d\n", job->results->rank_count);
    for (int rank = 0; rank < job->results->rank_count; rank++)
        fprintf(file, "rank %d\n", rank);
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
    number_functions(job);
    number_cpus(job);

    bool is_good = draft(job->output, write_records, job) && draft(&labels, write_labels, job) &&
                   draft(&rows, write_rows, job);
    sigset_t mask = drafts_hold_signals();
    is_good = output_finish(&labels, is_good);
    is_good = output_finish(&rows, is_good);
    is_good = output_finish(job->output, is_good);
    drafts_release_signals(&mask);
    return is_good;
}
