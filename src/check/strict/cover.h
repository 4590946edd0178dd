/* The bytes that a buffer covers, without its gaps. */
#ifndef ORRERY_CHECK_STRICT_COVER_H
#define ORRERY_CHECK_STRICT_COVER_H

#include "mpi/datatype/buffer.h"

struct interval {
    uintptr_t low, high;
};

/* Zero is an empty one. One that has too many pieces to list ends up empty too. */
struct cover {
    struct interval *pieces; /* once it is finished: in order, and apart */
    size_t count, capacity;
    bool is_too_fine;
    bool repeats_bytes;
};

void cover_add(struct cover *cover, const struct buffer *buffer);
void cover_finish(struct cover *cover);

/* Both of the above. */
struct cover cover_of(const struct buffer *buffer);
struct cover cover_copy(const struct cover *cover);
void cover_destroy(struct cover *cover);

/* From its first byte to its last. It must not be empty. */
static inline struct interval cover_hull(const struct cover *cover)
{
    return (struct interval){cover->pieces[0].low, cover->pieces[cover->count - 1].high};
}

/* The first stretch that both cover. Its ends are equal if there is none. */
struct interval covers_share(const struct cover *a, const struct cover *b);

static inline bool covers_are_equal(const struct cover *a, const struct cover *b)
{
    return a->count == b->count && memcmp(a->pieces, b->pieces, a->count * sizeof *a->pieces) == 0;
}

static inline bool covers_meet(const struct cover *a, const struct cover *b)
{
    struct interval shared = covers_share(a, b);

    return shared.low != shared.high;
}

/* A hash of its first bytes, as the owner has them, or `shift` further on in our own memory. */
uint64_t cover_digest(const struct cover *cover, const struct rank *owner, uintptr_t shift,
                      size_t most_bytes);

#endif
