#include "check/strict/cover.h"

#include "base/map.h"
#include "base/memory.h"
#include "mpi/datatype/layout.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    MOST_PIECES = 1 << 18
};

struct gathering {
    struct walk walk;
    struct cover *cover;
    uintptr_t address;
};

static void add_piece(struct cover *cover, uintptr_t low, uintptr_t length)
{
    if (cover->count > 0 && cover->pieces[cover->count - 1].high == low) {
        cover->pieces[cover->count - 1].high += length;
    } else if (cover->count == MOST_PIECES) {
        cover->is_too_fine = true;
    } else {
        cover->pieces =
            make_room(cover->pieces, cover->count, &cover->capacity, sizeof *cover->pieces);
        cover->pieces[cover->count++] = (struct interval){low, low + length};
    }
}

static void add_runs(struct walk *walk, const struct runs *runs)
{
    struct gathering *gathering = CONTAINER_OF(walk, struct gathering, walk);

    for (MPI_Count i = 0; i < runs->count && !gathering->cover->is_too_fine; i++)
        add_piece(gathering->cover,
                  gathering->address + (uintptr_t)(runs->offset + i * runs->stride),
                  (uintptr_t)runs->length);
}

void cover_add(struct cover *cover, const struct buffer *buffer)
{
    struct gathering gathering = {{.visit = add_runs}, cover, (uintptr_t)buffer->address};
    const struct datatype *type = buffer->type;
    MPI_Count bytes = buffer_bytes(buffer);

    if (bytes > 0 && type->is_dense)
        add_piece(cover, gathering.address + (uintptr_t)type->true_lb, (uintptr_t)bytes);
    else if (bytes > 0)
        layout_walk(type->layout, type->extent, 0, bytes, &gathering.walk);
}

static int lowest_first(const void *left, const void *right)
{
    const struct interval *a = left;
    const struct interval *b = right;

    return (a->low > b->low) - (a->low < b->low);
}

static bool is_in_order(const struct cover *cover)
{
    for (size_t i = 1; i < cover->count; i++)
        if (cover->pieces[i].low <= cover->pieces[i - 1].high)
            return false;
    return true;
}

void cover_finish(struct cover *cover)
{
    if (cover->is_too_fine)
        cover_destroy(cover);
    if (is_in_order(cover))
        return;
    qsort(cover->pieces, cover->count, sizeof *cover->pieces, lowest_first);

    struct interval *last = cover->pieces;
    for (size_t i = 1; i < cover->count; i++) {
        struct interval next = cover->pieces[i];

        cover->repeats_bytes |= next.low < last->high;
        if (next.low <= last->high)
            last->high = MAX(last->high, next.high);
        else
            *++last = next;
    }
    cover->count = (size_t)(last - cover->pieces) + 1;
}

struct cover cover_of(const struct buffer *buffer)
{
    struct cover cover = {0};

    cover_add(&cover, buffer);
    cover_finish(&cover);
    return cover;
}

struct cover cover_copy(const struct cover *cover)
{
    struct cover copy = *cover;

    copy.capacity = copy.count;
    copy.pieces = copy.count ? duplicate(copy.pieces, copy.count, sizeof *copy.pieces) : NULL;
    return copy;
}

void cover_destroy(struct cover *cover)
{
    free(cover->pieces);
    *cover = (struct cover){0};
}

struct interval covers_share(const struct cover *a, const struct cover *b)
{
    for (size_t i = 0, j = 0; i < a->count && j < b->count;) {
        struct interval shared = {MAX(a->pieces[i].low, b->pieces[j].low),
                                  MIN(a->pieces[i].high, b->pieces[j].high)};

        if (shared.low < shared.high)
            return shared;
        if (a->pieces[i].high <= b->pieces[j].high)
            i++;
        else
            j++;
    }
    return (struct interval){0};
}

/* Each step is one-to-one, so a change of one word always shows. It may read a dead variable. */
UNSANITIZED static uint64_t digest_bytes(uint64_t digest, const char *bytes, size_t length)
{
    typedef uint64_t loose_word __attribute__((aligned(1), may_alias));
    enum {
        LANES = 4
    };
    uint64_t lanes[LANES] = {0};
    size_t at = 0;

    for (; at + sizeof lanes <= length; at += sizeof lanes)
        for (int lane = 0; lane < LANES; lane++)
            lanes[lane] = hash_word(lanes[lane]) + ((const loose_word *)(bytes + at))[lane];
    for (int lane = 0; lane < LANES && at > 0; lane++)
        digest = hash_word(digest) + lanes[lane];
    for (; at + sizeof(uint64_t) <= length; at += sizeof(uint64_t))
        digest = hash_word(digest) + *(const loose_word *)(bytes + at);
    for (; at < length; at++)
        digest = hash_word(digest) + (unsigned char)bytes[at];
    return digest;
}

uint64_t cover_digest(const struct cover *cover, const struct rank *owner, uintptr_t shift,
                      size_t most_bytes)
{
    uint64_t digest = 0;

    for (size_t i = 0; i < cover->count && most_bytes > 0; i++) {
        const char *start = (const char *)(cover->pieces[i].low + shift);
        size_t length = MIN(most_bytes, cover->pieces[i].high - cover->pieces[i].low);

        digest =
            digest_bytes(digest, owner ? process_locate(&owner->process, start) : start, length);
        most_bytes -= length;
    }
    return digest;
}
