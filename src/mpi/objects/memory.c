#include "mpi/objects/memory.h"

#include "base/map.h"
#include "mpi/calls/environment.h"

#include <stdalign.h>
#include <stdlib.h>

/* The owner of each block from MPI_Alloc_mem, by address, so that a bad one is never freed. */
static struct map allocations;

size_t memory_alignment(const struct info *hints)
{
    const char *hint = info_get(hints, "mpi_minimum_memory_alignment");
    size_t asked = hint ? strtoul(hint, NULL, 10) : 0;
    bool is_power_of_two = (asked & (asked - 1)) == 0;

    return is_power_of_two && asked > alignof(max_align_t) ? asked : alignof(max_align_t);
}

int memory_allocate(struct rank *self, size_t size, size_t alignment, void **memory)
{
    if (posix_memalign(memory, alignment, size > 0 ? size : 1) != 0)
        return FAIL(self, MPI_ERR_NO_MEM, "there is no memory for %zu bytes", size);
    return MPI_SUCCESS;
}

int mpi_alloc_mem(struct rank *self, MPI_Aint size, struct info *info, void *baseptr)
{
    void *memory = NULL;
    int error = check_natural(self, "size", size);

    if (!error)
        error = memory_allocate(self, (size_t)size, memory_alignment(info), &memory);
    if (error)
        return error;
    *map_slot(&allocations, &memory, sizeof memory) = self;
    memcpy(baseptr, &memory, sizeof memory);
    return MPI_SUCCESS;
}

int mpi_free_mem(struct rank *self, void *base)
{
    if (base && !map_remove(&allocations, &base, sizeof base))
        return FAIL(self, MPI_ERR_BASE, "base is %p, which MPI_Alloc_mem did not give, or is freed",
                    base);
    free(base);
    return MPI_SUCCESS;
}
