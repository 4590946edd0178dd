/* The calls on views and file pointers. */
#include "mpi/calls/file.h"
#include "mpi/io/file.h"

#include <stdio.h>

static int exchange_shared_pointer(struct file *file, MPI_Offset *position)
{
    MPI_Offset old = file->storage->shared_pointer;

    file->storage->shared_pointer = *position;
    *position = old;
    return 0;
}

static int check_displacement(struct rank *self, const struct file *file, MPI_Offset disp)
{
    if (!(file->amode & MPI_MODE_SEQUENTIAL))
        return check_natural(self, "disp", disp);
    if (disp != MPI_DISPLACEMENT_CURRENT)
        return FAIL(self, MPI_ERR_ARG,
                    "disp is %lld, but MPI_MODE_SEQUENTIAL needs MPI_DISPLACEMENT_CURRENT",
                    (long long)disp);
    return MPI_SUCCESS;
}

int mpi_file_set_view(struct rank *self, struct file *fh, MPI_Offset disp, struct datatype *etype,
                      struct datatype *filetype, const char *datarep, struct info *info)
{
    struct view view;
    MPI_Offset shared = 0;
    int error = check_displacement(self, fh, disp);

    if (!error)
        error = check_no_split(self, fh);
    if (!error)
        error = view_create(self, etype, filetype, datarep, !(fh->amode & MPI_MODE_RDONLY), &view);
    if (error)
        return error;

    file_act_once(self, fh, exchange_shared_pointer, &shared);
    view.displacement = disp;
    if (disp == MPI_DISPLACEMENT_CURRENT)
        error = view_byte_offset(self, &fh->view, shared, &view.displacement);
    if (error) {
        view_destroy(&view);
        return error;
    }
    view_destroy(&fh->view);
    fh->view = view;
    fh->pointer = 0;
    file_take_hints(fh, info);
    return MPI_SUCCESS;
}

int mpi_file_get_view(struct rank *self, struct file *fh, MPI_Offset *disp, MPI_Datatype *etype,
                      MPI_Datatype *filetype, char *datarep)
{
    (void)self;
    *disp = fh->view.displacement;
    *etype = datatype_publish(fh->view.etype);
    *filetype = datatype_publish(fh->view.filetype);
    snprintf(datarep, MPI_MAX_DATAREP_STRING, "%s", fh->view.datarep->name);
    return MPI_SUCCESS;
}

int mpi_file_get_type_extent(struct rank *self, struct file *fh, struct datatype *datatype,
                             MPI_Count *extent)
{
    struct datatype shape;
    int error = datarep_shape(self, fh->view.datarep, datatype, &shape);

    if (error)
        return error;
    *extent = shape.extent;
    layout_release(shape.layout);
    return MPI_SUCCESS;
}

int mpi_file_get_byte_offset(struct rank *self, struct file *fh, MPI_Offset offset,
                             MPI_Offset *disp)
{
    int error = check_natural(self, "offset", offset);

    return error ? error : view_byte_offset(self, &fh->view, offset, disp);
}

static int find_start(struct rank *self, struct file *file, int whence, const MPI_Offset *pointer,
                      MPI_Offset *start)
{
    int error = MPI_SUCCESS;

    switch (whence) {
    case MPI_SEEK_SET:
        *start = 0;
        return MPI_SUCCESS;
    case MPI_SEEK_CUR:
        *start = *pointer;
        return MPI_SUCCESS;
    case MPI_SEEK_END:
        error = mpi_file_get_size(self, file, start);
        *start = view_end(&file->view, *start);
        return error;
    default:
        return FAIL(self, MPI_ERR_ARG,
                    "whence is %d, not MPI_SEEK_SET, MPI_SEEK_CUR or MPI_SEEK_END", whence);
    }
}

static int find_target(struct rank *self, struct file *file, MPI_Offset offset, int whence,
                       const MPI_Offset *pointer, MPI_Offset *target)
{
    MPI_Offset start = 0;
    int error = check_not_sequential(self, file);

    if (!error)
        error = find_start(self, file, whence, pointer, &start);
    if (!error && (__builtin_add_overflow(start, offset, target) || *target < 0))
        return FAIL(self, MPI_ERR_ARG, "offset is %lld, which from %lld leads out of the view",
                    (long long)offset, (long long)start);
    return error;
}

int mpi_file_seek(struct rank *self, struct file *fh, MPI_Offset offset, int whence)
{
    MPI_Offset target = 0;
    int error = find_target(self, fh, offset, whence, &fh->pointer, &target);

    if (!error)
        fh->pointer = target;
    return error;
}

int mpi_file_seek_shared(struct rank *self, struct file *fh, MPI_Offset offset, int whence)
{
    MPI_Offset target = 0;
    /* Between these checks and the move, no rank can change the pointer or the file. */
    int error = check_same(self, fh->comm, "offset", offset);

    if (!error)
        error = check_same(self, fh->comm, "whence", whence);
    if (!error)
        error = find_target(self, fh, offset, whence, &fh->storage->shared_pointer, &target);
    if (!error)
        file_act_once(self, fh, exchange_shared_pointer, &target);
    return error;
}

int mpi_file_get_position(struct rank *self, struct file *fh, MPI_Offset *offset)
{
    *offset = fh->pointer;
    return check_not_sequential(self, fh);
}

int mpi_file_get_position_shared(struct rank *self, struct file *fh, MPI_Offset *offset)
{
    thread_catch_up(&self->process.thread);
    *offset = fh->storage->shared_pointer;
    return MPI_SUCCESS;
}
