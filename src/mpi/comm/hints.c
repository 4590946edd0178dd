#include "mpi/comm/hints.h"

#include "mpi/calls/communicator.h"
#include "mpi/objects/info.h"

static const char *const assertions[] = {
    "mpi_assert_no_any_tag",
    "mpi_assert_no_any_source",
    "mpi_assert_exact_length",
    "mpi_assert_allow_overtaking",
    "mpi_assert_strict_persistent_collective_ordering",
};

struct info *hints_create(void)
{
    struct info *info = info_create();

    info_set(info, "mpi_memory_alloc_kinds", "mpi,system");
    return info;
}

void comm_take_hints(struct comm *comm, const struct info *hints)
{
    for (size_t i = 0; hints && i < LENGTH_OF(assertions); i++) {
        if (info_is_true(hints, assertions[i]))
            comm->assertions |= 1U << i;
        else if (info_get(hints, assertions[i]))
            comm->assertions &= ~(1U << i);
    }
}

int mpi_comm_set_info(struct rank *self, struct comm *comm, struct info *info)
{
    (void)self;
    comm_take_hints(comm, info);
    return MPI_SUCCESS;
}

int mpi_comm_get_info(struct rank *self, struct comm *comm, MPI_Info *info_used)
{
    struct info *info = hints_create();

    (void)self;
    for (size_t i = 0; i < LENGTH_OF(assertions); i++)
        info_set(info, assertions[i], comm->assertions & (1U << i) ? "true" : "false");
    *info_used = info_publish(info);
    return MPI_SUCCESS;
}
