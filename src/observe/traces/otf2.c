/* OTF2, through its own library. Ranks come one after another, so one buffer is enough. */
#include "base/memory.h"
#include "base/message.h"
#include "observe/traces/archive.h"
#include "observe/traces/formats.h"
#include "process/image/library.h"

#include <otf2/otf2.h>
#include <stdlib.h>

// clang-format off
#define FUNCTIONS(X) \
    X(Archive_Open) \
    X(Archive_Close) \
    X(Archive_SetFlushCallbacks) \
    X(Archive_SetSerialCollectiveCallbacks) \
    X(Archive_SetCreator) \
    X(Archive_SetDescription) \
    X(Archive_OpenEvtFiles) \
    X(Archive_CloseEvtFiles) \
    X(Archive_GetEvtWriter) \
    X(Archive_CloseEvtWriter) \
    X(Archive_OpenDefFiles) \
    X(Archive_CloseDefFiles) \
    X(Archive_GetDefWriter) \
    X(Archive_CloseDefWriter) \
    X(Archive_GetGlobalDefWriter) \
    X(EvtWriter_Enter) \
    X(EvtWriter_Leave) \
    X(EvtWriter_MpiSend) \
    X(EvtWriter_MpiRecv) \
    X(GlobalDefWriter_WriteClockProperties) \
    X(GlobalDefWriter_WriteString) \
    X(GlobalDefWriter_WriteRegion) \
    X(GlobalDefWriter_WriteSystemTreeNode) \
    X(GlobalDefWriter_WriteLocationGroup) \
    X(GlobalDefWriter_WriteLocation) \
    X(GlobalDefWriter_WriteGroup) \
    X(GlobalDefWriter_WriteComm) \
    X(Error_RegisterCallback) \
    X(Error_GetDescription)
// clang-format on

#define DECLARE(name) __typeof__(OTF2_##name) *name; // NOLINT(bugprone-macro-parentheses)
#define IMPORT(name) {"OTF2_" #name, &otf2.name},

static struct {
    FUNCTIONS(DECLARE)
} otf2;

enum {
    ALL_LOCATIONS,
    ALL_RANKS
};

enum {
    WORLD,
    MACHINE = 0
};

static struct archive files;
static OTF2_GlobalDefWriter *definitions;

/* Every failure of the library comes here, also those that its functions do not return. */
static OTF2_ErrorCode first_error = OTF2_SUCCESS;

static OTF2_ErrorCode on_error(void *data, const char *file, uint64_t line, const char *function,
                               OTF2_ErrorCode code, const char *format, va_list arguments)
{
    (void)data, (void)file, (void)line, (void)function, (void)format, (void)arguments;
    if (first_error == OTF2_SUCCESS && code > OTF2_SUCCESS)
        first_error = code;
    return code;
}

static OTF2_FlushType on_full_buffer(void *data, OTF2_FileType type, OTF2_LocationRef location,
                                     void *caller, bool is_final)
{
    (void)data, (void)type, (void)location, (void)caller, (void)is_final;
    return OTF2_FLUSH;
}

void otf2_prepare(const struct output *output)
{
    const struct import imports[] = {FUNCTIONS(IMPORT)};

    if (!library_load(OTF2_SONAME, imports, LENGTH_OF(imports)))
        die("cannot write %s without the OTF2 library", output->name);
    archive_prepare(&files, output);
}

/* The functions come first, and then the program's own regions. */
static OTF2_RegionRef region_of(const struct trace_job *job, const struct trace_event *event)
{
    if (event->kind == CALL_BEGINS || event->kind == CALL_ENDS)
        return (OTF2_RegionRef)event->call.site->kept->function;
    return (OTF2_RegionRef)(job->results->functions.count + event->burst.region->kept->number);
}

static void write_event(OTF2_EvtWriter *writer, const struct trace_job *job,
                        const struct trace_event *event)
{
    const struct message_record *message = &event->message;
    OTF2_TimeStamp date = nanoseconds(event->date);

    if (event->kind == CALL_BEGINS || event->kind == BURST_BEGINS)
        otf2.EvtWriter_Enter(writer, NULL, date, region_of(job, event));
    else if (event->kind == CALL_ENDS || event->kind == BURST_ENDS)
        otf2.EvtWriter_Leave(writer, NULL, date, region_of(job, event));
    else if (event->kind == MESSAGE_SENT)
        otf2.EvtWriter_MpiSend(writer, NULL, date, message->to, WORLD, message->tag,
                               (uint64_t)message->bytes);
    else
        otf2.EvtWriter_MpiRecv(writer, NULL, date, message->from, WORLD, message->tag,
                               (uint64_t)message->bytes);
}

static void write_events(OTF2_Archive *archive, const struct trace_job *job, uint64_t *counts)
{
    const struct trace_event *event = events_next();

    otf2.Archive_OpenEvtFiles(archive);
    otf2.Archive_OpenDefFiles(archive);
    for (int rank = 0; rank < job->results->rank_count && !first_error; rank++) {
        OTF2_EvtWriter *writer = otf2.Archive_GetEvtWriter(archive, rank);
        for (; event && event->rank == rank && !first_error; event = events_next()) {
            write_event(writer, job, event);
            counts[rank]++;
        }
        otf2.Archive_CloseEvtWriter(archive, writer);
        otf2.Archive_CloseDefWriter(archive, otf2.Archive_GetDefWriter(archive, rank));
    }
    otf2.Archive_CloseEvtFiles(archive);
    otf2.Archive_CloseDefFiles(archive);
}

static OTF2_StringRef define_string(const char *text)
{
    static OTF2_StringRef count;

    otf2.GlobalDefWriter_WriteString(definitions, count, text);
    return count++;
}

static void define_regions(const struct trace_job *job)
{
    static const OTF2_RegionRole roles[CALL_CLASSES] = {
        [CALL_SYNCHRONISES] = OTF2_REGION_ROLE_BARRIER,
        [CALL_IS_COLLECTIVE] = OTF2_REGION_ROLE_COLL_OTHER,
        [CALL_USES_FILE] = OTF2_REGION_ROLE_FILE_IO,
        [CALL_IS_OTHER] = OTF2_REGION_ROLE_FUNCTION};
    OTF2_StringRef none = define_string("");
    OTF2_RegionRef number = 0;

    for (; number < job->results->functions.count; number++) {
        OTF2_StringRef name = define_string(function_name(job, number));
        OTF2_RegionRole role = roles[call_class_of(function_name(job, number))];
        otf2.GlobalDefWriter_WriteRegion(definitions, number, name, name, none,
                                         role ? role : OTF2_REGION_ROLE_POINT2POINT,
                                         OTF2_PARADIGM_MPI, OTF2_REGION_FLAG_NONE, none, 0, 0);
    }
    for (size_t i = 0; i < regions.count; i++) {
        const struct region *region = regions.items[i];
        OTF2_StringRef name = define_string(region->label);
        OTF2_StringRef file = region->from ? define_string(region->from->file) : none;
        otf2.GlobalDefWriter_WriteRegion(
            definitions, number++, name, name, none, OTF2_REGION_ROLE_CODE, OTF2_PARADIGM_USER,
            OTF2_REGION_FLAG_NONE, file, region->from ? region->from->line : 0,
            region->to ? region->to->line : 0);
    }
}

static void define_ranks(const struct trace_job *job, const uint64_t *counts)
{
    OTF2_StringRef machine = define_string("machine");
    OTF2_StringRef node = define_string("node");
    OTF2_StringRef thread = define_string("Master thread");

    otf2.GlobalDefWriter_WriteSystemTreeNode(definitions, MACHINE, machine, machine,
                                             OTF2_UNDEFINED_SYSTEM_TREE_NODE);
    for (size_t host = 0; host < job->hosts.count; host++)
        otf2.GlobalDefWriter_WriteSystemTreeNode(
            definitions, host + 1, define_string(host_name(job, host).text), node, MACHINE);
    for (int rank = 0; rank < job->results->rank_count; rank++) {
        char *name = format_text("MPI Rank %d", rank);
        otf2.GlobalDefWriter_WriteLocationGroup(
            definitions, rank, define_string(name), OTF2_LOCATION_GROUP_TYPE_PROCESS,
            job->host_of_rank[rank] + 1, OTF2_UNDEFINED_LOCATION_GROUP);
        otf2.GlobalDefWriter_WriteLocation(definitions, rank, thread, OTF2_LOCATION_TYPE_CPU_THREAD,
                                           counts[rank], rank);
        free(name);
    }
}

static void define_world(uint32_t size)
{
    uint64_t *members = allocate(size, sizeof *members);
    OTF2_StringRef name = define_string("MPI_COMM_WORLD");

    for (uint32_t rank = 0; rank < size; rank++)
        members[rank] = rank;
    otf2.GlobalDefWriter_WriteGroup(definitions, ALL_LOCATIONS, name,
                                    OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_MPI,
                                    OTF2_GROUP_FLAG_NONE, size, members);
    otf2.GlobalDefWriter_WriteGroup(definitions, ALL_RANKS, name, OTF2_GROUP_TYPE_COMM_GROUP,
                                    OTF2_PARADIGM_MPI, OTF2_GROUP_FLAG_NONE, size, members);
    otf2.GlobalDefWriter_WriteComm(definitions, WORLD, name, ALL_RANKS, OTF2_UNDEFINED_COMM,
                                   OTF2_COMM_FLAG_NONE);
    free(members);
}

static void describe(OTF2_Archive *archive, const struct trace_job *job)
{
    char *text = duplicate_text(job->command);

    for (size_t i = 0; i < job->comment.count; i++) {
        char *longer = format_text("%s\n%s", text, (const char *)job->comment.items[i]);
        free(text);
        text = longer;
    }
    otf2.Archive_SetCreator(archive, PACKAGE_NAME " " PACKAGE_VERSION);
    otf2.Archive_SetDescription(archive, text);
    free(text);
}

static void fill(OTF2_Archive *archive, const struct trace_job *job)
{
    static const OTF2_FlushCallbacks flushing = {.otf2_pre_flush = on_full_buffer};
    uint64_t *counts = allocate_zeroed((size_t)job->results->rank_count, sizeof *counts);

    otf2.Archive_SetFlushCallbacks(archive, &flushing, NULL);
    otf2.Archive_SetSerialCollectiveCallbacks(archive);
    describe(archive, job);
    write_events(archive, job, counts);
    definitions = first_error ? NULL : otf2.Archive_GetGlobalDefWriter(archive);
    if (definitions) {
        otf2.GlobalDefWriter_WriteClockProperties(definitions, nanoseconds(1), 0,
                                                  nanoseconds(job->results->seconds) + 1,
                                                  OTF2_UNDEFINED_TIMESTAMP);
        define_regions(job);
        define_ranks(job, counts);
        define_world((uint32_t)job->results->rank_count);
    }
    free(counts);
}

bool otf2_write(const struct trace_job *job)
{
    /* A group of all ranks must fit in one chunk. */
    const uint64_t bytes_per_member = 10;
    uint64_t definitions_chunk = OTF2_CHUNK_SIZE_MIN + bytes_per_member * job->results->rank_count;

    if (!archive_open_draft(&files))
        return false;
    otf2.Error_RegisterCallback(on_error, NULL);

    OTF2_Archive *archive =
        otf2.Archive_Open(files.draft, files.name, OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN,
                          definitions_chunk, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    if (archive) {
        fill(archive, job);
        otf2.Archive_Close(archive);
    }
    if (first_error)
        complain("cannot write %s: %s", job->output->name, otf2.Error_GetDescription(first_error));
    return archive_finish(&files, archive && !first_error);
}
