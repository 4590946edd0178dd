#include "observe/traces/trace.h"

#include "base/claims.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"
#include "observe/analysis/wording.h"
#include "observe/files/job_output.h"
#include "observe/files/json.h"
#include "observe/traces/formats.h"
#include "settings/settings.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_COMMENT = 1 << 20
};

static const struct format {
    const char *usual_name;
    const char *suffix; /* that its readers insist on */
    void (*prepare)(const struct output *output);
    bool (*write)(const struct trace_job *job);
} formats[] = {
    [TRACE_PAJE] = {"smpi_simgrid.trace", "", NULL, paje_write},
    [TRACE_PARAVER] = {"smpi_simgrid", ".prv", paraver_prepare, paraver_write},
    [TRACE_OTF2] = {"smpi_simgrid", ".otf2", otf2_prepare, otf2_write},
    [TRACE_PERFETTO] = {"smpi_simgrid.json", "", NULL, perfetto_write},
};

static struct output output;
static struct trace_job job = {.output = &output};

enum call_class call_class_of(const char *function)
{
    static const char *const patterns[CALL_IS_OTHER] = {
        [CALL_SENDS] = "MPI_?([bsr])send?(_c)",
        [CALL_STARTS_SEND] = "MPI_I?([bsr])send?(_c)",
        [CALL_RECEIVES] = "MPI_?(m)recv?(_c)",
        [CALL_STARTS_RECEIVE] = "MPI_I?(m)recv?(_c)",
        [CALL_EXCHANGES] = "MPI_?(i)sendrecv*",
        [CALL_WAITS] = "MPI_Wait*",
        [CALL_POLLS] = "MPI_@(Test*|*probe)",
        [CALL_SYNCHRONISES] = "MPI_?(i)barrier",
        [CALL_IS_COLLECTIVE] = "MPI_*@(bcast|gather|scatter|alltoall|reduce|scan)*",
        [CALL_USES_FILE] = "MPI_File_*",
        [CALL_IS_ONE_SIDED] = "MPI_@(Win_*|?(r)put?(_c)|?(r)get?(_c)|*accumulate*|*_and_*)",
    };
    enum call_class class = 0;

    while (class < CALL_IS_OTHER &&
           fnmatch(patterns[class], function, FNM_EXTMATCH | FNM_CASEFOLD) != 0)
        class ++;
    return class;
}

static void add_comment(char *text)
{
    for (char *line; (line = strsep(&text, "\n"));) {
        if (*text_trim(line) || text)
            roster_add(&job.comment, duplicate_text(text_trim(line)));
    }
}

static void read_comment_file(const char *path)
{
    FILE *file = fopen(path, "re");
    char *text = allocate_zeroed(LONGEST_COMMENT + 1, 1);

    if (!file || (fread(text, 1, LONGEST_COMMENT, file) < LONGEST_COMMENT && ferror(file)))
        die("cannot read %s: %s", path, strerror(errno));
    if (fgetc(file) != EOF)
        die("%s has over %d bytes, which is too long for a comment", path, LONGEST_COMMENT);
    fclose(file);
    claim_input(path, "the comment file");
    add_comment(text_without_mark(text));
    free(text);
}

void trace_start(void)
{
    const struct format *format = &formats[settings.trace_format];
    const char *given = output_trace_name(format->usual_name);
    char *name =
        format_text("%s%s", given, text_ends_with(given, format->suffix) ? "" : format->suffix);

    output_prepare(&output, name, "the trace");
    free(name);
    if (format->prepare)
        format->prepare(&output);
    if (settings.trace_format == TRACE_PERFETTO)
        json_load_library();
    if (settings.trace_comment) {
        char *text = duplicate_text(settings.trace_comment);
        add_comment(text);
        free(text);
    }
    if (settings.trace_comment_file)
        read_comment_file(settings.trace_comment_file);
    events_start(&output, settings.trace_format == TRACE_OTF2);
}

static void list_hosts(void)
{
    struct map numbers = {0};

    job.host_of_rank = allocate(process_count(), sizeof *job.host_of_rank);
    for (size_t rank = 0; rank < process_count(); rank++) {
        struct cpu *cpu = process_at(rank)->cpu;
        void **slot = map_slot(&numbers, &cpu->host, sizeof cpu->host);
        if (!*slot) {
            roster_add(&job.hosts, cpu);
            *slot = (void *)job.hosts.count;
        }
        job.host_of_rank[rank] = (size_t)*slot - 1;
    }
    map_destroy(&numbers, NULL);
}

bool trace_write(const struct results *results, const char *command)
{
    job.results = results;
    job.command = command;
    for (size_t i = 0; i < job.comment.count; i++)
        make_printable(job.comment.items[i]);
    list_hosts();
    events_end();
    return formats[settings.trace_format].write(&job);
}
