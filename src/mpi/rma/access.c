/* The calls that access a window, and the checks of what they ask for. */
#include "compute/polling/look.h"
#include "mpi/calls/one_sided.h"
#include "mpi/core/inspector.h"
#include "mpi/core/observers.h"
#include "mpi/core/request.h"
#include "mpi/datatype/named.h"
#include "mpi/rma/operation.h"

/* Holds any product or sum of a few displacements, counts and extents. */
typedef __int128 wide_offset;

static int check_epoch(struct rank *self, const struct win *win, int rank)
{
    const struct target *target = target_find(win, rank);

    if (win->locks_all || (target && (target->lock_type || target->is_in_access_group)))
        return MPI_SUCCESS;
    if (win->lock_count > 0)
        return FAIL(self, MPI_ERR_RMA_SYNC, "target_rank is %d, which the caller has not locked",
                    rank);
    if (win->access_group)
        return FAIL(self, MPI_ERR_RMA_SYNC,
                    "target_rank is %d, which is not in the group given to MPI_Win_start", rank);
    if (!win->is_fenced)
        return FAIL(self, MPI_ERR_RMA_SYNC,
                    "no fence, lock or MPI_Win_start has opened an access epoch on win");
    return MPI_SUCCESS;
}

static bool is_inside(const struct win *member, wide_offset low, wide_offset high)
{
    if (member->window->flavor != MPI_WIN_FLAVOR_DYNAMIC)
        return low >= 0 && high <= member->size;
    /* One datatype may well span several regions, so only its ends are checked. */
    return low >= 0 && high <= INTPTR_MAX && win_has_attached(member, (uintptr_t)low) &&
           win_has_attached(member, (uintptr_t)(high - 1));
}

/* Sets the address of the target's buffer. */
static int locate(struct rank *self, const struct win *win, MPI_Aint displacement,
                  struct access *access)
{
    const struct win *member = win_member(win, access->target_rank);
    const struct datatype *type = access->target.type;
    bool is_dynamic = win->window->flavor == MPI_WIN_FLAVOR_DYNAMIC;
    wide_offset start = (wide_offset)displacement * member->unit;
    wide_offset last = (wide_offset)(access->target.count - 1) * type->extent;
    wide_offset low = start + type->true_lb + (last < 0 ? last : 0);
    wide_offset high = start + type->true_lb + type->true_extent + (last > 0 ? last : 0);

    if (displacement < 0 && !is_dynamic)
        return check_not_negative(self, MPI_ERR_DISP, "target_disp", displacement);
    if ((wide_offset)access->target.count * type->size > INT64_MAX)
        return FAIL(self, MPI_ERR_COUNT,
                    "target_count is %lld, which makes too many bytes to count",
                    (long long)access->target.count);
    access->target.address = (char *)((uintptr_t)member->base + (uintptr_t)start);
    if (access->target.count == 0 || type->size == 0 || is_inside(member, low, high))
        return MPI_SUCCESS;
    if (is_dynamic)
        return FAIL(self, MPI_ERR_RMA_RANGE,
                    "target_disp is %#lx, but rank %d has not attached the %lld bytes there",
                    (unsigned long)displacement, access->target_rank, (long long)(high - low));
    return FAIL(self, MPI_ERR_RMA_RANGE,
                "target_disp is %ld, which reaches bytes %lld to %lld, but the window of rank %d "
                "has %ld",
                (long)displacement, (long long)low, (long long)(high - 1), access->target_rank,
                (long)member->size);
}

static int check_fits(struct rank *self, const char *from_name, const struct buffer *from,
                      const char *to_name, const struct buffer *to)
{
    if (buffer_bytes(from) > buffer_bytes(to))
        return FAIL(self, MPI_ERR_TRUNCATE, "the %s buffer has %lld bytes, but the %s only %lld",
                    from_name, (long long)buffer_bytes(from), to_name, (long long)buffer_bytes(to));
    return MPI_SUCCESS;
}

/* Such reads may be the turns of a loop that waits. With a request, it needs no flush. */
static int read_own_window(struct rank *self, struct win *win, const struct access *access,
                           MPI_Request *request)
{
    bool is_passive = win->locks_all || win->lock_count > 0;

    look_excuse_call(&self->process);
    if (!request || !is_passive) {
        OBSERVE(errand_polled(self, &win->spin));
        operation_start(win, access, request);
        return MPI_SUCCESS;
    }
    operation_start(win, access, NULL);

    int error = mpi_win_flush(self, access->target_rank, win, true);
    *request = request_due_at(self, engine_now, 0);
    return error;
}

static int submit(struct rank *self, struct win *win, struct access *access, MPI_Aint displacement,
                  MPI_Request *request)
{
    if (access->target_rank == MPI_PROC_NULL) {
        if (request)
            *request = request_due_at(self, self->process.thread.clock, 0);
        return MPI_SUCCESS;
    }

    int error = locate(self, win, displacement, access);
    if (!error && access->origin)
        error = check_fits(self, "origin", access->origin, "target", &access->target);
    if (!error && access->result)
        error = check_fits(self, "target", &access->target, access->op ? "result" : "origin",
                           access->result);
    if (!error)
        error = check_epoch(self, win, access->target_rank);
    if (error)
        return error;

    win->has_used_fence = !win->locks_all && win->lock_count == 0 && !win->access_group;
    INSPECT(access_asked(win, access));
    if (access->result && access->target_rank == win_rank(win))
        error = read_own_window(self, win, access, request);
    else
        operation_start(win, access, request);
    if (!error)
        INSPECT(access_started(win, access, request));
    return error;
}

int mpi_rput(struct rank *self, const struct buffer *origin_addr, int target_rank,
             MPI_Aint target_disp, MPI_Count target_count, struct datatype *target_datatype,
             struct win *win, MPI_Request *request)
{
    struct access access = {.origin = origin_addr,
                            .target = {NULL, target_count, target_datatype},
                            .target_rank = target_rank};

    return submit(self, win, &access, target_disp, request);
}

int mpi_rget(struct rank *self, const struct buffer *origin_addr, int target_rank,
             MPI_Aint target_disp, MPI_Count target_count, struct datatype *target_datatype,
             struct win *win, MPI_Request *request)
{
    struct access access = {.result = origin_addr,
                            .target = {NULL, target_count, target_datatype},
                            .target_rank = target_rank};

    return submit(self, win, &access, target_disp, request);
}

/* Two names of one representation, such as MPI_LONG and MPI_INT64_T, may be mixed. */
static bool are_alike(const struct datatype *base, const struct datatype *other)
{
    if (base == other || !base || !other)
        return base == other;

    enum family family = named_type_of(base)->family;
    return family != FAMILY_PAIR && family == named_type_of(other)->family &&
           base->size == other->size;
}

static const char *describe_base(const struct datatype *base)
{
    return base ? datatype_describe(base) : "several types";
}

static int check_same_base(struct rank *self, const char *name, const struct buffer *buffer,
                           const struct datatype *base)
{
    if (!buffer || buffer_bytes(buffer) == 0 || are_alike(buffer->type->base, base))
        return MPI_SUCCESS;
    return FAIL(self, MPI_ERR_TYPE, "%s is made of %s, but target_datatype of %s", name,
                describe_base(buffer->type->base), describe_base(base));
}

static int check_operands(struct rank *self, const struct access *access)
{
    const struct datatype *type = access->target.type;

    if (access->op->handle == MPI_NO_OP && !access->result)
        return FAIL(self, MPI_ERR_OP, "op is MPI_NO_OP, which only calls that fetch allow");
    if (!type->base && type->size > 0)
        return FAIL(self, MPI_ERR_TYPE, "target_datatype mixes predefined types");

    /* As in MPICH, any predefined operation suits no elements. */
    if (access->target.count == 0 && access->op->is_predefined)
        return MPI_SUCCESS;

    int error = check_accumulation(self, access->op, type);
    if (error || type->size == 0)
        return error;
    error = check_same_base(self, "origin_datatype", access->origin, type->base);
    return error ? error : check_same_base(self, "result_datatype", access->result, type->base);
}

int mpi_rget_accumulate(struct rank *self, const struct buffer *origin_addr,
                        const struct buffer *result_addr, int target_rank, MPI_Aint target_disp,
                        MPI_Count target_count, struct datatype *target_datatype, struct op *op,
                        struct win *win, MPI_Request *request)
{
    struct access access = {.origin = result_addr && op->handle == MPI_NO_OP ? NULL : origin_addr,
                            .result = result_addr,
                            .target = {NULL, target_count, target_datatype},
                            .target_rank = target_rank,
                            .op = op};
    int error = check_operands(self, &access);

    return error ? error : submit(self, win, &access, target_disp, request);
}

int mpi_raccumulate(struct rank *self, const struct buffer *origin_addr, int target_rank,
                    MPI_Aint target_disp, MPI_Count target_count, struct datatype *target_datatype,
                    struct op *op, struct win *win, MPI_Request *request)
{
    return mpi_rget_accumulate(self, origin_addr, NULL, target_rank, target_disp, target_count,
                               target_datatype, op, win, request);
}

int mpi_fetch_and_op(struct rank *self, const void *origin_addr, void *result_addr,
                     struct datatype *datatype, int target_rank, MPI_Aint target_disp,
                     struct op *op, struct win *win)
{
    const struct buffer origin = {(char *)origin_addr, 1, datatype};
    const struct buffer result = {result_addr, 1, datatype};

    if (!datatype->is_predefined)
        return FAIL(self, MPI_ERR_TYPE, "datatype is derived, but must be predefined");
    if (!origin_addr && op->handle != MPI_NO_OP)
        return check_pointer(self, "origin_addr", origin_addr);
    return mpi_rget_accumulate(self, &origin, &result, target_rank, target_disp, 1, datatype, op,
                               win, NULL);
}

static bool is_discrete(const struct datatype *type)
{
    return type->is_predefined && type->base &&
           (kernel_for(OP_BAND, type->base) || kernel_for(OP_LAND, type->base));
}

int mpi_compare_and_swap(struct rank *self, const void *origin_addr, const void *compare_addr,
                         void *result_addr, struct datatype *datatype, int target_rank,
                         MPI_Aint target_disp, struct win *win)
{
    const struct buffer origin = {(char *)origin_addr, 1, datatype};
    const struct buffer result = {result_addr, 1, datatype};
    struct op *replace = NULL;
    int error = check_op(self, "op", MPI_REPLACE, &replace);

    if (error)
        return error;
    if (!is_discrete(datatype))
        return FAIL(self, MPI_ERR_TYPE, "datatype is %s, not an integer, logical or byte type",
                    datatype_describe(datatype));

    struct access access = {.origin = &origin,
                            .result = &result,
                            .target = {NULL, 1, datatype},
                            .target_rank = target_rank,
                            .op = replace,
                            .compare = compare_addr};
    return submit(self, win, &access, target_disp, NULL);
}
