/* OTF2, through its own library. Ranks come one after another, so one buffer is enough. */
#include "base/memory.h"
#include "base/message.h"
#include "observe/traces/archive.h"
#include "observe/traces/formats.h"
#include "observe/traces/objects.h"
#include "observe/traces/otf2_library.h"
#include "process/image/library.h"

#include <stdlib.h>

#define IMPORT(name) {"OTF2_" #name, &otf2.name},

struct otf2_functions otf2;

enum {
    MACHINE,
    MPI_IO_PARADIGM = 0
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

/* The functions come first, then the program's own regions, and last the wait for a thread. */
static OTF2_RegionRef region_of(const struct trace_job *job, const struct trace_event *event)
{
    if (event->kind == CALL_BEGINS || event->kind == CALL_ENDS)
        return (OTF2_RegionRef)event->call.site->kept->function;
    if (event->kind == PAUSE_BEGINS || event->kind == PAUSE_ENDS)
        return (OTF2_RegionRef)(job->results->functions.count + regions.count);
    return (OTF2_RegionRef)(job->results->functions.count + event->burst.region->kept->number);
}

/* That of a main thread is its rank. */
static OTF2_LocationRef location_of(int rank, unsigned track)
{
    return (uint64_t)track << 32 | (uint64_t)rank;
}

/* What the program has not sent itself goes on a last communicator, with a tag for each message. */
static void write_inner_message(OTF2_EvtWriter *writer, const struct trace_event *event)
{
    const struct message_record *message = &event->message;
    bool is_sent = event->kind == MESSAGE_SENT;

    (is_sent ? otf2.EvtWriter_MpiSend : otf2.EvtWriter_MpiRecv)(
        writer, NULL, nanoseconds(event->date), is_sent ? message->to : message->from,
        (OTF2_CommRef)traced_comms.count, message->send_order & INT32_MAX,
        (uint64_t)message->bytes);
}

static void write_event(OTF2_EvtWriter *writer, const struct trace_job *job,
                        const struct trace_event *event)
{
    OTF2_TimeStamp date = nanoseconds(event->date);

    if (event->kind == OPERATION)
        otf2_write_operation(writer, date, &event->operation);
    else if (event->kind == MESSAGE_SENT || event->kind == MESSAGE_RECEIVED)
        write_inner_message(writer, event);
    else if (event->kind == CALL_BEGINS || event->kind == BURST_BEGINS ||
             event->kind == PAUSE_BEGINS)
        otf2.EvtWriter_Enter(writer, NULL, date, region_of(job, event));
    else
        otf2.EvtWriter_Leave(writer, NULL, date, region_of(job, event));
}

/* Gives the number of events of each track, rank after rank. */
static void write_events(OTF2_Archive *archive, const struct trace_job *job, uint64_t *counts)
{
    const struct trace_event *event = events_next();

    otf2.Archive_OpenEvtFiles(archive);
    otf2.Archive_OpenDefFiles(archive);
    for (int rank = 0; rank < job->results->rank_count && !first_error; rank++) {
        for (unsigned track = 0; track < tracks_of(rank); track++) {
            OTF2_LocationRef location = location_of(rank, track);
            OTF2_EvtWriter *writer = otf2.Archive_GetEvtWriter(archive, location);

            for (; event && event->rank == rank && event->track == track && !first_error;
                 event = events_next())
                write_event(writer, job, event);
            otf2.EvtWriter_GetNumberOfEvents(writer, counts++);
            otf2.Archive_CloseEvtWriter(archive, writer);
            otf2.Archive_CloseDefWriter(archive, otf2.Archive_GetDefWriter(archive, location));
        }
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
        [CALL_IS_ONE_SIDED] = OTF2_REGION_ROLE_RMA,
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

    OTF2_StringRef pause = define_string(PAUSE_NAME);
    otf2.GlobalDefWriter_WriteRegion(definitions, number, pause, pause, none,
                                     OTF2_REGION_ROLE_THREAD_WAIT, OTF2_PARADIGM_PTHREAD,
                                     OTF2_REGION_FLAG_NONE, none, 0, 0);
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
        free(name);
        for (unsigned track = 0; track < tracks_of(rank); track++) {
            name = format_text("Thread %u", track);
            otf2.GlobalDefWriter_WriteLocation(definitions, location_of(rank, track),
                                               track > 0 ? define_string(name) : thread,
                                               OTF2_LOCATION_TYPE_CPU_THREAD, *counts++, rank);
            free(name);
        }
    }
}

static void define_groups(uint32_t rank_count)
{
    uint64_t *members = allocate(rank_count, sizeof *members);
    OTF2_StringRef none = define_string("");

    for (uint32_t rank = 0; rank < rank_count; rank++)
        members[rank] = rank;
    otf2.GlobalDefWriter_WriteGroup(definitions, ALL_LOCATIONS, none,
                                    OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_MPI,
                                    OTF2_GROUP_FLAG_NONE, rank_count, members);
    otf2.GlobalDefWriter_WriteGroup(definitions, ALL_RANKS, none, OTF2_GROUP_TYPE_COMM_GROUP,
                                    OTF2_PARADIGM_MPI, OTF2_GROUP_FLAG_NONE, rank_count, members);
    for (size_t i = 0; i < traced_groups.count; i++) {
        const struct group *group = ((const struct traced_object *)traced_groups.items[i])->members;

        for (int rank = 0; rank < group->size; rank++)
            members[rank] = (uint64_t)group_process(group, rank);
        otf2.GlobalDefWriter_WriteGroup(definitions, FIRST_TRACED_GROUP + i, none,
                                        OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI,
                                        OTF2_GROUP_FLAG_NONE, group->size, members);
    }
    free(members);
}

static OTF2_StringRef define_name(const struct traced_object *object, const char *noun)
{
    char *name =
        object->name ? duplicate_text(object->name) : format_text("%s %u", noun, object->number);
    OTF2_StringRef string = define_string(name);

    free(name);
    return string;
}

static void define_comms(void)
{
    for (size_t i = 0; i < traced_comms.count; i++) {
        const struct traced_object *comm = traced_comms.items[i];
        OTF2_StringRef name = define_name(comm, "communicator");
        OTF2_CommFlag flags = comm->has_lifetime ? OTF2_COMM_FLAG_CREATE_DESTROY_EVENTS : 0;

        if (comm->group == comm->peer_group)
            otf2.GlobalDefWriter_WriteComm(definitions, i, name, FIRST_TRACED_GROUP + comm->group,
                                           OTF2_UNDEFINED_COMM, flags);
        else
            otf2.GlobalDefWriter_WriteInterComm(
                definitions, i, name, FIRST_TRACED_GROUP + comm->group,
                FIRST_TRACED_GROUP + comm->peer_group, OTF2_UNDEFINED_COMM, flags);
    }
    otf2.GlobalDefWriter_WriteComm(definitions, traced_comms.count, define_string("inside MPI"),
                                   ALL_RANKS, OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
}

static void define_windows_and_files(void)
{
    OTF2_StringRef paradigm = define_string("MPI-IO");

    for (size_t i = 0; i < traced_windows.count; i++) {
        const struct traced_object *window = traced_windows.items[i];

        otf2.GlobalDefWriter_WriteRmaWin(definitions, i, define_name(window, "window"),
                                         window->comm, OTF2_RMA_WIN_FLAG_CREATE_DESTROY_EVENTS);
    }
    otf2.GlobalDefWriter_WriteIoParadigm(definitions, MPI_IO_PARADIGM, paradigm, paradigm,
                                         OTF2_IO_PARADIGM_CLASS_PARALLEL,
                                         OTF2_IO_PARADIGM_FLAG_NONE, 0, NULL, NULL, NULL);
    for (size_t i = 0; i < traced_files.count; i++) {
        const struct traced_object *file = traced_files.items[i];
        OTF2_StringRef name = define_name(file, "file");

        otf2.GlobalDefWriter_WriteIoRegularFile(definitions, i, name, MACHINE);
        otf2.GlobalDefWriter_WriteIoHandle(definitions, i, name, i, MPI_IO_PARADIGM,
                                           OTF2_IO_HANDLE_FLAG_NONE, file->comm,
                                           OTF2_UNDEFINED_IO_HANDLE);
    }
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
    uint64_t *counts = allocate_zeroed(track_count(), sizeof *counts);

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
        define_groups((uint32_t)job->results->rank_count);
        define_comms();
        define_windows_and_files();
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
