/*
 * Where a datatype's bytes lie, in the order in which they are sent. Neighbouring runs are fused
 * and regular ones are kept as a count and a stride. Layouts are immutable and shared.
 */
#ifndef ORRERY_MPI_DATATYPE_LAYOUT_H
#define ORRERY_MPI_DATATYPE_LAYOUT_H

#include "mpi/core/types.h"

/* `count` copies of `inner`, or of a plain run if that is NULL. Each has `length` bytes of data. */
struct stretch {
    MPI_Count offset, count, stride, length;
    MPI_Count position; /* the bytes of data in the stretches before it */
    struct layout *inner;
};

/* NULL is the layout that has no data. */
struct layout {
    union {
        long references;
        struct layout *next_doomed;
    };
    MPI_Count size;
    size_t count;
    int depth;              /* 1 if no stretch has an inner layout */
    struct layout *shallow; /* if it is deep and has been walked: the same bytes, less nested */
    struct stretch stretches[];
};

struct layout *layout_of_run(MPI_Count length);
void layout_release(struct layout *layout);

static inline bool layout_is_one_run(const struct layout *layout)
{
    return layout && layout->count == 1 && layout->stretches[0].length == layout->size &&
           layout->depth == 1;
}

/* Zero is an empty builder. */
struct layout_builder {
    struct stretch *stretches;
    size_t count, capacity;
};

void layout_add(struct layout_builder *builder, struct layout *layout, MPI_Count offset,
                MPI_Count count, MPI_Count stride);

/* Uses up the builder. */
struct layout *layout_finish(struct layout_builder *builder);

/* `count` runs of `length` bytes. Positions count the bytes of data from the start of the walk. */
struct runs {
    MPI_Count offset, stride;
    MPI_Count position, position_stride;
    MPI_Count length, count;
};

/* Embedded in the visitor's own state. */
struct walk {
    void (*visit)(struct walk *walk, const struct runs *runs);
    /* If set, it gets each whole layout that has no inner one, which spares a call per stretch. */
    void (*visit_flat)(struct walk *walk, const struct layout *layout, MPI_Count offset);
    bool in_any_order; /* lets an array of structures be visited a member at a time */
    MPI_Count position;
};

/* Visits `bytes` of data, after the first `skip`, of copies of the layout `extent` apart. */
void layout_walk(struct layout *layout, MPI_Count extent, MPI_Count skip, MPI_Count bytes,
                 struct walk *walk);

#endif
