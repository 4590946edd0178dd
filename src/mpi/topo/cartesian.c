/* Cartesian topologies. Ranks are in row-major order. */
#include "base/memory.h"
#include "mpi/calls/topology.h"
#include "mpi/comm/topology.h"
#include "mpi/construct/create.h"

#include <stdlib.h>

struct axis {
    int length;
    int stride; /* between the ranks of neighbours */
    bool is_periodic;
};

/* The neighbours follow the axes, in the same block. */
struct grid {
    struct topology topology;
    int axis_count;
    struct axis axes[];
};

static const struct grid *grid_of(const struct comm *comm)
{
    return (const struct grid *)comm->topology;
}

static int coordinate_of(const struct axis *axis, int rank)
{
    return rank / axis->stride % axis->length;
}

/* -1 beyond the ends of an axis that is not periodic. */
static int wrap(const struct axis *axis, long coordinate)
{
    if (coordinate >= 0 && coordinate < axis->length)
        return (int)coordinate;
    return axis->is_periodic ? (int)((coordinate % axis->length + axis->length) % axis->length)
                             : -1;
}

static int shifted(const struct axis *axis, int rank, long distance)
{
    int from = coordinate_of(axis, rank);
    int to = wrap(axis, from + distance);

    return to < 0 ? MPI_PROC_NULL : rank + (to - from) * axis->stride;
}

static struct grid *grid_allocate(int most_axes)
{
    size_t bytes_per_axis = sizeof(struct axis) + 2 * sizeof(int);

    return allocate_zeroed(1, sizeof(struct grid) + (size_t)most_axes * bytes_per_axis);
}

/* For a grid whose axes have their lengths. */
static void grid_attach(struct grid *grid, struct comm *comm)
{
    int *neighbours = (int *)&grid->axes[grid->axis_count];
    int count = 0;
    int stride = comm->size;

    for (struct axis *axis = grid->axes; axis < grid->axes + grid->axis_count; axis++) {
        stride /= axis->length;
        axis->stride = stride;
        neighbours[count++] = shifted(axis, comm->rank, -1);
        neighbours[count++] = shifted(axis, comm->rank, 1);
    }
    grid->topology = (struct topology){.kind = MPI_CART,
                                       .neighbours = {count, count, neighbours, neighbours, true}};
    topology_attach(comm, &grid->topology);
}

static int count_nodes(struct rank *self, const struct comm *comm, int ndims, const int dims[],
                       int *count)
{
    long product = 1;

    if (ndims < 0)
        return FAIL(self, MPI_ERR_DIMS, "ndims is negative (%d)", ndims);
    for (int i = 0; i < ndims; i++) {
        if (dims[i] <= 0)
            return FAIL(self, MPI_ERR_DIMS, "dims[%d] is %d, which is not positive", i, dims[i]);
        product *= dims[i];
        if (product > comm->size)
            return FAIL(self, MPI_ERR_ARG, "dims needs %ld ranks or more, but there are only %d",
                        product, comm->size);
    }
    *count = (int)product;
    return MPI_SUCCESS;
}

int mpi_cart_create(struct rank *self, struct comm *comm_old, int ndims, const int dims[],
                    const int periods[], int reorder, MPI_Comm *comm_cart)
{
    int size = 0;
    int error = count_nodes(self, comm_old, ndims, dims, &size);

    (void)reorder;
    if (error)
        return error;

    struct comm *comm = comm_form_of_first(self, comm_old, size);
    if (comm) {
        struct grid *grid = grid_allocate(ndims);
        for (int i = 0; i < ndims; i++)
            grid->axes[grid->axis_count++] = (struct axis){dims[i], 0, periods[i] != 0};
        grid_attach(grid, comm);
    }
    *comm_cart = comm_publish(comm);
    return MPI_SUCCESS;
}

int mpi_cart_map(struct rank *self, struct comm *comm, int ndims, const int dims[],
                 const int periods[], int *newrank)
{
    int size = 0;
    int error = count_nodes(self, comm, ndims, dims, &size);

    (void)periods;
    if (!error)
        *newrank = comm->rank < size ? comm->rank : MPI_UNDEFINED;
    return error;
}

int mpi_cart_sub(struct rank *self, struct comm *comm, const int *remain_dims, MPI_Comm *newcomm)
{
    const struct grid *whole = grid_of(comm);
    int error = check_array(self, "remain_dims", remain_dims, whole->axis_count);

    if (error)
        return error;

    struct grid *grid = grid_allocate(whole->axis_count);
    int corner = comm->rank;
    for (int i = 0; i < whole->axis_count; i++) {
        const struct axis *axis = &whole->axes[i];
        if (remain_dims[i]) {
            grid->axes[grid->axis_count++] = *axis;
            corner -= coordinate_of(axis, comm->rank) * axis->stride;
        }
    }

    /* With no axis left, MPICH and SimGrid make one grid of no dimension, as MPI_Cart_create does.
     */
    struct comm *part = grid->axis_count > 0 ? comm_split(self, comm, corner, comm->rank)
                                             : comm_form_of_first(self, comm, 1);
    if (part)
        grid_attach(grid, part);
    else
        free(grid);
    *newcomm = comm_publish(part);
    return MPI_SUCCESS;
}

int mpi_cartdim_get(struct rank *self, struct comm *comm, int *ndims)
{
    (void)self;
    *ndims = grid_of(comm)->axis_count;
    return MPI_SUCCESS;
}

int mpi_cart_coords(struct rank *self, struct comm *comm, int rank, int maxdims, int *coords)
{
    const struct grid *grid = grid_of(comm);
    int error = check_rank(self, MPI_ERR_RANK, "rank", rank, comm->size);

    if (!error && maxdims < grid->axis_count)
        error = FAIL(self, MPI_ERR_ARG, "maxdims is %d, but comm has %d dimensions", maxdims,
                     grid->axis_count);
    if (!error)
        error = check_array(self, "coords", coords, grid->axis_count);
    for (int i = 0; i < grid->axis_count && !error; i++)
        coords[i] = coordinate_of(&grid->axes[i], rank);
    return error;
}

int mpi_cart_get(struct rank *self, struct comm *comm, int maxdims, int *dims, int *periods,
                 int *coords)
{
    const struct grid *grid = grid_of(comm);
    int error = check_array(self, "dims", dims, grid->axis_count);

    if (!error)
        error = check_array(self, "periods", periods, grid->axis_count);
    if (!error)
        error = mpi_cart_coords(self, comm, comm->rank, maxdims, coords);
    for (int i = 0; i < grid->axis_count && !error; i++) {
        dims[i] = grid->axes[i].length;
        periods[i] = grid->axes[i].is_periodic;
    }
    return error;
}

int mpi_cart_rank(struct rank *self, struct comm *comm, const int *coords, int *rank)
{
    const struct grid *grid = grid_of(comm);
    int error = check_array(self, "coords", coords, grid->axis_count);
    int found = 0;

    if (error)
        return error;
    for (int i = 0; i < grid->axis_count; i++) {
        int coordinate = wrap(&grid->axes[i], coords[i]);
        if (coordinate < 0)
            return FAIL(self, MPI_ERR_ARG,
                        "coords[%d] is %d, outside 0 to %d, and that dimension is not periodic", i,
                        coords[i], grid->axes[i].length - 1);
        found += coordinate * grid->axes[i].stride;
    }
    *rank = found;
    return MPI_SUCCESS;
}

int mpi_cart_shift(struct rank *self, struct comm *comm, int direction, int disp, int *rank_source,
                   int *rank_dest)
{
    const struct grid *grid = grid_of(comm);

    if (direction >= grid->axis_count)
        return FAIL(self, MPI_ERR_ARG, "direction is %d, but comm has %d dimensions", direction,
                    grid->axis_count);
    *rank_source = shifted(&grid->axes[direction], comm->rank, -(long)disp);
    *rank_dest = shifted(&grid->axes[direction], comm->rank, disp);
    return MPI_SUCCESS;
}
