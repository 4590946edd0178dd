/*
 * The calls that read and write. The real bytes move at the date of the call, and the call
 * completes when the simulated disk has served as many.
 */
#include "base/memory.h"
#include "model/host/disk.h"
#include "mpi/calls/file.h"
#include "mpi/coll/calls/internal.h"
#include "mpi/core/inspector.h"
#include "mpi/core/news.h"
#include "mpi/core/request.h"
#include "mpi/core/wait.h"
#include "mpi/io/transfer.h"

#include <stdlib.h>

struct file_request {
    struct request request;
    struct disk_access access;
    struct file *file; /* NULL in a replay */
    double departure;  /* of its data, for another host */
};

static void destroy_request(struct request *request)
{
    struct file_request *own = CONTAINER_OF(request, struct file_request, request);

    OBSERVE(errand_ended(request));
    if (own->file)
        file_release(own->file);
    free(own);
}

static void on_served(struct disk_access *access)
{
    struct request *request = &CONTAINER_OF(access, struct file_request, access)->request;

    OBSERVE(errand_joined(&access->transfer, request));
    OBSERVE(errand_ended(&access->transfer));
    request_complete(request);
}

static void announce_crossing(struct disk_access *access, bool has_arrived)
{
    struct file_request *own = CONTAINER_OF(access, struct file_request, access);

    if (!has_arrived)
        own->departure = engine_now;

    const struct passage passage = {.transfer = &access->transfer,
                                    .from = own->request.owner,
                                    .to = own->request.owner,
                                    .from_host = access->is_write ? access->client : access->server,
                                    .to_host = access->is_write ? access->server : access->client,
                                    .bytes = access->bytes,
                                    .departure = own->departure};
    if (has_arrived)
        tell_arrived(&passage);
    else
        tell_departed(&passage);
}

static struct file_request *create_request(struct rank *self)
{
    static const struct request_kind kind = {.destroy = destroy_request};
    struct file_request *own = allocate(1, sizeof *own);

    request_init(&own->request, &kind, self, NULL);
    own->file = NULL;
    return own;
}

struct request *file_occupy_disk(struct rank *self, const char *name, MPI_Count bytes,
                                 bool is_write)
{
    struct file_request *own = create_request(self);

    disk_start(&own->access, self->process.cpu, name, (double)bytes, is_write, on_served);
    own->access.on_crossing = observers ? announce_crossing : NULL;
    OBSERVE(errand_begun(self, &own->access.transfer, ERRAND_FILE));
    return &own->request;
}

static struct request *occupy_disk(struct rank *self, struct file *file,
                                   const struct file_transfer *transfer, bool is_empty)
{
    struct request *request = is_empty ? &create_request(self)->request
                                       : file_occupy_disk(self, storage_plain_name(file->storage),
                                                          transfer->file_bytes, transfer->is_write);

    request->scope = &file->scope;
    request->bytes = transfer->memory_bytes;
    CONTAINER_OF(request, struct file_request, request)->file = file;
    file->references++;
    if (is_empty)
        request->state = REQUEST_COMPLETE;
    return request;
}

/* Gives the pointer's position, and moves it on. A position that stops at the limit is refused. */
static MPI_Offset advance(MPI_Offset *pointer, MPI_Count etypes)
{
    MPI_Offset position = *pointer;

    *pointer = etypes > INT64_MAX - position ? INT64_MAX : position + etypes;
    return position;
}

static MPI_Offset take_turn(struct rank *self, struct file *file, MPI_Count etypes)
{
    struct comm *comm = file->comm;
    MPI_Offset *all = comm->rank == 0 ? allocate(comm->size, sizeof *all) : NULL;
    MPI_Offset position = 0;

    coll_gather_bytes(self, comm, &etypes, all, sizeof etypes, 0);
    if (all) {
        thread_catch_up(&self->process.thread);
        for (int rank = 0; rank < comm->size; rank++)
            all[rank] = advance(&file->storage->shared_pointer, all[rank]);
    }
    coll_scatter_bytes(self, comm, all, &position, sizeof position, 0);
    free(all);
    return position;
}

/* Also brings the engine to the date of the access. */
static MPI_Offset claim_position(struct rank *self, struct file *file, MPI_Offset offset,
                                 MPI_Count etypes, int how)
{
    bool is_ordered = (how & IO_SHARED) && (how & IO_ALL);

    if (is_ordered)
        offset = take_turn(self, file, etypes);
    thread_catch_up(&self->process.thread);
    if (is_ordered || (how & IO_AT))
        return offset;
    return advance(how & IO_SHARED ? &file->storage->shared_pointer : &file->pointer, etypes);
}

static int check_access(struct rank *self, const struct file *file, MPI_Offset offset,
                        const struct buffer *data, int how, MPI_Count *file_bytes)
{
    int error = check_direction(self, file, how);

    if (!error)
        error = check_natural(self, "offset", offset);
    if (!error && !(how & IO_SHARED))
        error = check_not_sequential(self, file);
    if (!error && (how & IO_ALL))
        error = check_no_split(self, file);
    if (!error)
        error = datarep_size(self, file->view.datarep, data, file_bytes);
    if (!error && *file_bytes % file->view.etype_size != 0)
        return FAIL(self, MPI_ERR_IO,
                    "count and datatype make %lld bytes, not a whole number of etypes of %lld",
                    (long long)*file_bytes, (long long)file->view.etype_size);
    return error;
}

static int start(struct rank *self, struct file *file, MPI_Offset offset, const struct buffer *data,
                 int how, struct request **request)
{
    struct file_transfer transfer = {.data = data, .is_write = how & IO_WRITE};
    int error = check_access(self, file, offset, data, how, &transfer.file_bytes);

    if (error)
        return error;
    INSPECT(buffer_named(self, data, !transfer.is_write));

    MPI_Count wanted = transfer.file_bytes;
    MPI_Offset position = claim_position(self, file, offset, wanted / file->view.etype_size, how);

    error = view_region(self, &file->view, position, wanted, &transfer.region);
    if (!error)
        error = file_transfer(self, file, &transfer);
    if (error)
        return error;
    *request = occupy_disk(self, file, &transfer, wanted == 0);
    INSPECT(buffer_lent(*request, data, !transfer.is_write));
    OBSERVE(file_accessed(&(struct file_access){file, *request, wanted, transfer.file_bytes,
                                                transfer.is_write, how & IO_ALL}));
    return MPI_SUCCESS;
}

static int finish(struct request *request, MPI_Status *status)
{
    int error = request_run(request, status);

    destroy_request(request);
    return error;
}

int mpi_file_access_at(struct rank *self, struct file *fh, MPI_Offset offset,
                       const struct buffer *buf, MPI_Status *status, int how)
{
    struct request *request = NULL;

    /* This stands for the exchange of offsets with which a real collective access begins. */
    if ((how & IO_ALL) && !(how & IO_SHARED))
        coll_synchronize(self, fh->comm);
    int error = start(self, fh, offset, buf, how, &request);

    return error ? error : finish(request, status);
}

int mpi_file_access(struct rank *self, struct file *fh, const struct buffer *buf,
                    MPI_Status *status, int how)
{
    return mpi_file_access_at(self, fh, 0, buf, status, how);
}

int mpi_file_start_at(struct rank *self, struct file *fh, MPI_Offset offset,
                      const struct buffer *buf, MPI_Request *request, int how)
{
    struct request *started = NULL;
    int error = start(self, fh, offset, buf, how, &started);

    *request = error ? MPI_REQUEST_NULL : request_publish(started);
    return error;
}

int mpi_file_start(struct rank *self, struct file *fh, const struct buffer *buf,
                   MPI_Request *request, int how)
{
    return mpi_file_start_at(self, fh, 0, buf, request, how);
}

int mpi_file_begin_at(struct rank *self, struct file *fh, MPI_Offset offset,
                      const struct buffer *buf, int how)
{
    int error = start(self, fh, offset, buf, how, &fh->split);

    if (!error)
        fh->split_how = how;
    return error;
}

int mpi_file_begin(struct rank *self, struct file *fh, const struct buffer *buf, int how)
{
    return mpi_file_begin_at(self, fh, 0, buf, how);
}

int mpi_file_end(struct rank *self, struct file *fh, MPI_Status *status, int how)
{
    struct request *request = fh->split;

    if (!request || fh->split_how != how)
        return FAIL(self, MPI_ERR_IO, "fh has begun no split collective of this kind");
    fh->split = NULL;
    return finish(request, status);
}
