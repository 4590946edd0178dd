#include "mpi/core/rank.h"

#include "base/memory.h"

void *rank_part(struct rank *self, enum rank_part part, size_t size)
{
    if (!self->parts)
        self->parts = allocate_zeroed(RANK_PARTS, sizeof *self->parts);
    if (!self->parts[part])
        self->parts[part] = allocate_zeroed(1, size);
    return self->parts[part];
}
