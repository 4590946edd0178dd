/* The lines of partitioned operations, and of accesses to files. */
#include "mpi/core/news.h"
#include "mpi/io/file.h"
#include "mpi/p2p/exchange.h"
#include "replay/record/recording.h"

static void write_partitioned(const struct partitioned_news *news)
{
    const struct rank *self = news->request->owner;

    recording_begin_line(self, FOR_ALL, news->is_send ? "psend" : "precv");
    line_number(news->peer_process == MPI_PROC_NULL ? TRACE_PROC_NULL : news->peer_process);
    line_number(news->tag);
    line_number(news->partition_count);
    line_number(news->partition_count > 0 ? news->bytes / news->partition_count : 0);
    line_option(OPTION_CONTEXT, request_comm(news->request)->context);
    line_option(OPTION_ID, requests_track_other(self, news->request, FOR_ALL, true));
    line_end();
}

static void on_partition(const struct partitioned_news *news, int partition)
{
    const struct rank *self = news->request->owner;

    if (partition == NO_PARTITION) {
        write_partitioned(news);
        return;
    }
    if (news->is_send)
        recording_write_packing(self);
    else
        recording_found(self, self->process.thread.clock);
    recording_begin_line(self, FOR_ALL, news->is_send ? "pready" : "parrived");
    line_number(requests_id_of(news->request));
    line_number(partition);
    line_end();
}

static void on_file_access(const struct file_access *access)
{
    const struct rank *self = access->request->owner;
    enum visibility visibility = recording_of(self)->is_shadowed ? FOR_US : FOR_ALL;

    if (access->bytes_wanted == 0)
        return;
    recording_write_packing(self);
    recording_begin_line(self, visibility, access->is_write ? "file_write" : "file_read");
    line_number(access->bytes_moved);
    line_name(storage_plain_name(access->file->storage));
    line_option(OPTION_ID, requests_track_other(self, access->request, visibility, false));
    line_end();
}

void record_errands(struct observer *observer)
{
    observer->partition_used = on_partition;
    observer->file_accessed = on_file_access;
}
