/* Making and freeing windows. Making one is timed as a small broadcast and a barrier. */
#include "mpi/rma/win.h"

#include "base/memory.h"
#include "base/message.h"
#include "mpi/calls/one_sided.h"
#include "mpi/coll/calls/internal.h"
#include "mpi/core/news.h"
#include "mpi/objects/errhandler.h"
#include "mpi/objects/memory.h"
#include "mpi/rma/epoch.h"
#include "process/life.h"

#include <limits.h>
#include <stdlib.h>

int check_win(struct rank *self, const char *name, MPI_Win handle, struct win **win)
{
    struct error_scope *scope = NULL;
    int error = check_win_scope(self, name, handle, &scope);

    *win = (struct win *)scope;
    return error;
}

int check_flavor(struct rank *self, const struct win *win, int flavor, const char *maker)
{
    if (win->window->flavor != flavor)
        return FAIL(self, MPI_ERR_RMA_FLAVOR, "win was not made by %s", maker);
    return MPI_SUCCESS;
}

void window_release(struct window *window)
{
    if (--window->references > 0)
        return;
    free(window->shared_memory);
    free(window);
}

static struct window *window_create(int size, int flavor)
{
    struct window *window = allocate_zeroed(1, sizeof *window + (size_t)size * sizeof(struct win));

    window->references = size;
    window->context = context_create();
    window->flavor = flavor;
    list_init(&window->gate.waiting);
    return window;
}

static void warn_of_sharing_across_hosts(const struct win *first, const struct win *other)
{
    static bool has_warned;

    if (has_warned || first->owner->process.cpu == other->owner->process.cpu)
        return;
    has_warned = true;
    warn("MPI_Win_allocate_shared: ranks %d and %d are on different hosts, where a real MPI would "
         "fail. Their loads and stores take no network time",
         first->owner->process.index, other->owner->process.index);
}

/* Where the part after this member's begins, or SIZE_MAX past all memory. */
static size_t offset_after(const struct win *member, size_t offset, size_t grain)
{
    size_t size = ((size_t)member->size + grain - 1) / grain * grain;

    return size > SIZE_MAX - offset ? SIZE_MAX : offset + size;
}

/* The last member to join does this for all. */
static void share_memory(struct window *window, const struct win *last)
{
    bool is_contiguous = !info_is_true(last->hints, "alloc_shared_noncontig");
    size_t grain = is_contiguous ? 1 : window->alignment;
    size_t offset = 0;
    void *memory = NULL;

    for (int rank = 0; rank < window->joined; rank++)
        offset = offset_after(&window->members[rank], offset, grain);
    window->lacks_memory = memory_allocate(last->owner, offset, window->alignment, &memory);
    if (window->lacks_memory)
        return;

    window->shared_memory = memory;
    window->shared_size = offset;
    offset = 0;
    for (int rank = 0; rank < window->joined; rank++) {
        struct win *member = &window->members[rank];
        if (offset == 0 && member->size > 0)
            window->first_with_memory = rank;
        if (member->size > 0 || is_contiguous)
            member->base = window->shared_memory + offset;
        offset = offset_after(member, offset, grain);
        warn_of_sharing_across_hosts(window->members, member);
    }
    processes_share_memory |= window->joined > 1;
}

static void provide_memory(struct win *win, size_t alignment)
{
    struct window *window = win->window;
    void *memory = NULL;

    if (window->alignment < alignment)
        window->alignment = alignment;
    if (window->flavor == MPI_WIN_FLAVOR_SHARED && window->joined == win->comm->size) {
        share_memory(window, win);
    } else if (window->flavor == MPI_WIN_FLAVOR_ALLOCATE) {
        if (memory_allocate(win->owner, (size_t)win->size, alignment, &memory))
            window->lacks_memory = true;
        win->base = memory;
    }
}

static void win_destroy(struct win *win)
{
    if (win->window->flavor == MPI_WIN_FLAVOR_ALLOCATE)
        free(win->base);
    handle_destroy(win->scope.handle);
    errhandler_release(win->scope.handler);
    OBSERVE(errand_ended(&win->spin));
    targets_destroy(win);
    comm_release(win->comm);
    info_destroy(win->hints);
    win_detach_all(win);
    window_release(win->window);
}

struct win_arguments {
    int flavor;
    void *base;
    MPI_Aint size, unit;
    const struct info *hints;
};

static struct win *join(struct rank *self, struct comm *comm, const struct win_arguments *arguments)
{
    struct window *window = comm->rank == 0 ? window_create(comm->size, arguments->flavor) : NULL;

    coll_bcast_bytes(self, comm, &window, sizeof window, 0);
    if (!window)
        return NULL;

    struct win *win = &window->members[comm->rank];
    *win = (struct win){.scope = {.handle = handle_create(HANDLE_WIN, win), .kind = HANDLE_WIN},
                        .window = window,
                        .owner = self,
                        .comm = comm_allocate(self, window->context, comm->group, NULL),
                        .base = arguments->base,
                        .size = arguments->size,
                        .unit = arguments->unit,
                        .unit_attribute =
                            arguments->unit <= INT_MAX ? (int)arguments->unit : MPI_UNDEFINED};
    list_init(&win->gate.waiting);
    win_take_hints(win, arguments->hints);
    window->joined++;
    provide_memory(win, memory_alignment(arguments->hints));
    coll_synchronize(self, comm);
    return win;
}

/* `baseptr` may be NULL. */
static int create(struct rank *self, struct comm *comm, const struct win_arguments *arguments,
                  void *baseptr, MPI_Win *handle)
{
    if (arguments->size < 0)
        return check_not_negative(self, MPI_ERR_SIZE, "size", arguments->size);
    if (arguments->unit <= 0)
        return FAIL(self, MPI_ERR_DISP, "disp_unit is %ld, not positive", (long)arguments->unit);

    struct win *win = join(self, comm, arguments);
    if (!win)
        return FAIL(self, MPI_ERR_NOT_SAME, "rank 0 of comm has made another collective call");
    if (win->window->lacks_memory) {
        win_destroy(win);
        return FAIL(self, MPI_ERR_NO_MEM,
                    "there is no memory for the window, in which this rank's size is %ld",
                    (long)arguments->size);
    }
    if (baseptr)
        memcpy(baseptr, &win->base, sizeof win->base);
    *handle = win->scope.handle;
    OBSERVE(window_synchronised(&(struct window_news){.win = win, .step = WINDOW_CREATED}));
    return MPI_SUCCESS;
}

int mpi_win_create(struct rank *self, void *base, MPI_Aint size, MPI_Count disp_unit,
                   struct info *info, struct comm *comm, MPI_Win *win)
{
    const struct win_arguments arguments = {MPI_WIN_FLAVOR_CREATE, base, size, disp_unit, info};

    if (!base && size > 0)
        return FAIL(self, MPI_ERR_ARG, "base is a null pointer, but size is %ld", (long)size);
    return create(self, comm, &arguments, NULL, win);
}

int mpi_win_allocate(struct rank *self, MPI_Aint size, MPI_Count disp_unit, struct info *info,
                     struct comm *comm, void *baseptr, MPI_Win *win, int flavor)
{
    const struct win_arguments arguments = {flavor, NULL, size, disp_unit, info};

    return create(self, comm, &arguments, baseptr, win);
}

int mpi_win_create_dynamic(struct rank *self, struct info *info, struct comm *comm, MPI_Win *win)
{
    const struct win_arguments arguments = {MPI_WIN_FLAVOR_DYNAMIC, MPI_BOTTOM, 0, 1, info};

    return create(self, comm, &arguments, NULL, win);
}

int mpi_win_free(struct rank *self, struct win *win)
{
    int error = check_no_epoch(self, win);

    if (!error)
        error = check_no_fenced_operation(self, win);
    if (!error)
        error = attributes_clear(self, &win->attributes, win->scope.handle);
    if (error)
        return error;
    coll_synchronize(self, win->comm);
    OBSERVE(window_synchronised(&(struct window_news){.win = win, .step = WINDOW_FREED}));
    win_destroy(win);
    return MPI_SUCCESS;
}

/* In a window that is not shared, a rank can load and store only its own part. */
int mpi_win_shared_query(struct rank *self, struct win *win, int rank, MPI_Aint *size,
                         MPI_Count *disp_unit, void *baseptr)
{
    bool is_shared = win->window->flavor == MPI_WIN_FLAVOR_SHARED;

    if (win->window->flavor == MPI_WIN_FLAVOR_DYNAMIC)
        return FAIL(self, MPI_ERR_RMA_FLAVOR, "win is a dynamic window");
    if (rank == MPI_PROC_NULL)
        rank = win->window->first_with_memory;

    const struct win *member = win_member(win, rank);
    bool is_reachable = is_shared || member == win;
    const char *base = is_reachable ? member->base : NULL;
    *size = is_reachable ? member->size : 0;
    *disp_unit = member->unit;
    memcpy(baseptr, &base, sizeof base);
    return MPI_SUCCESS;
}
