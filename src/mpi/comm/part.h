/* What a higher layer keeps in a communicator or a session, and which releases itself. */
#ifndef ORRERY_MPI_COMM_PART_H
#define ORRERY_MPI_COMM_PART_H

/* The first member of each such thing. */
struct comm_part {
    void (*release)(struct comm_part *part);
};

/* Accepts NULL. */
static inline void comm_part_release(void *holder)
{
    struct comm_part *part = holder;

    if (part)
        part->release(part);
}

#endif
