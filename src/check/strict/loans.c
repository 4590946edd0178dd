#include "check/strict/loans.h"

#include "base/map.h"
#include "base/ranges/spans.h"
#include "check/strict/per_rank.h"

enum {
    /* A receive may offer far more room than its message needs. */
    MOST_WATCHED_ROOM = 256 << 10,
    /* After so many, a buffer that operations share is taken to be a sink. */
    MOST_WATCHED_FILLINGS = 16
};

struct loan {
    struct span span;
    struct cover cover;
    struct rank *owner;
    struct deed deed, twin; /* the second is the latest other call to fill the very same bytes */
    enum usage usage;
    uint64_t digest;
    long claims, fillings;
};

struct claim {
    struct loan *loan;
    const void *holder;
    struct claim *next; /* of the same holder */
    struct list in_lender;
};

struct lender {
    struct spans read, written;
    struct list claims;
};

static struct per_rank lenders;
static struct map by_holder;

static struct lender *lender_of(const struct rank *rank)
{
    struct lender *lender = per_rank_at(&lenders, rank, sizeof *lender);

    if (!lender->claims.next)
        list_init(&lender->claims);
    return lender;
}

static struct spans *spans_of(const struct loan *loan)
{
    struct lender *lender = lender_of(loan->owner);

    return loan->usage == USE_READS ? &lender->read : &lender->written;
}

static bool meets(const struct span *span, const void *cover)
{
    return covers_meet(&((const struct loan *)span)->cover, cover);
}

static bool meets_in_part(const struct span *span, const void *cover)
{
    return meets(span, cover) && !covers_are_equal(&((const struct loan *)span)->cover, cover);
}

static struct loan *loan_that(span_test *test, const struct spans *spans, const struct cover *cover)
{
    struct interval hull = cover_hull(cover);

    return (struct loan *)spans_find(spans, hull.low, hull.high, test, cover);
}

/* Folded allocations may share addresses, and their contents mean nothing. */
static bool is_checked(const struct cover *cover)
{
    return checks_for(CHECK_BUFFERS) && cover->count > 0 &&
           !(folds_exist && fold_covers((const void *)cover->pieces->low, 1));
}

/*
 * Benchmarks and tests receive into the very same buffer on purpose, and then it is an error only
 * if the data differs. Returns the loan that is shared in that way, if any.
 */
static struct loan *check_use(struct rank *self, const struct cover *cover, enum usage usage,
                              bool is_blocking)
{
    const struct lender *lender = lender_of(self);
    const struct deed deed = deed_of(self);
    struct loan *twin = loan_that(meets, &lender->written, cover);
    const struct loan *other = twin;

    if (usage != USE_READS && cover->repeats_bytes)
        finding_stop(CHECK_BUFFERS, &deed, NULL,
                     "overlapping buffers: parts of one buffer that MPI writes to share bytes");
    if (twin && usage == USE_FILLS && twin->usage == USE_FILLS &&
        covers_are_equal(cover, &twin->cover)) {
        twin->twin = deed;
        return twin;
    }
    if (!other && usage != USE_READS)
        other = loan_that(is_blocking && usage == USE_FILLS ? meets_in_part : meets, &lender->read,
                          cover);
    if (!other)
        return NULL;

    struct interval shared = covers_share(cover, &other->cover);
    finding_stop(CHECK_BUFFERS, &other->deed, &deed,
                 "overlapping buffers: %s %s %zu bytes that an unfinished %s %s", deed.call,
                 usage == USE_READS ? "reads" : "writes to", (size_t)(shared.high - shared.low),
                 other->deed.call, other->usage == USE_READS ? "reads" : "writes to");
}

void loans_check(struct rank *self, const struct cover *cover, enum usage usage)
{
    if (is_checked(cover))
        check_use(self, cover, usage, true);
}

/* Part of a buffer may be folded, and change with others. */
static bool is_watched(const struct loan *loan)
{
    return loan->usage != USE_WORKS_IN && loan->fillings < MOST_WATCHED_FILLINGS && !folds_exist;
}

static uint64_t digest_of(const struct loan *loan)
{
    return cover_digest(&loan->cover, loan->owner, 0,
                        loan->usage == USE_READS ? SIZE_MAX : MOST_WATCHED_ROOM);
}

static struct loan *loan_create(struct rank *self, const struct cover *cover, enum usage usage)
{
    struct loan *loan = pool_take(sizeof *loan);
    struct interval hull = cover_hull(cover);

    *loan = (struct loan){.span = {.low = hull.low, .high = hull.high},
                          .cover = cover_copy(cover),
                          .owner = self,
                          .deed = deed_of(self),
                          .usage = usage};
    if (is_watched(loan))
        loan->digest = digest_of(loan);
    spans_add(spans_of(loan), &loan->span);
    return loan;
}

void loan_open(struct rank *self, const struct cover *cover, enum usage usage, const void *holder)
{
    if (!is_checked(cover))
        return;

    struct loan *twin = check_use(self, cover, usage, false);
    struct claim **first = (struct claim **)map_slot(&by_holder, &holder, sizeof holder);
    struct claim *claim = pool_take(sizeof *claim);
    *claim = (struct claim){
        .loan = twin ? twin : loan_create(self, cover, usage), .holder = holder, .next = *first};
    claim->loan->claims++;
    list_append(&lender_of(self)->claims, &claim->in_lender);
    *first = claim;
}

void loan_open_buffer(struct rank *self, const struct buffer *buffer, enum usage usage,
                      const void *holder)
{
    struct cover cover = cover_of(buffer);

    loan_open(self, &cover, usage, holder);
    cover_destroy(&cover);
}

static void verify(const struct loan *loan)
{
    if (!is_watched(loan) || digest_of(loan) == loan->digest)
        return;

    bool is_in_call = loan->owner->caller->call != NULL;
    struct deed later = is_in_call ? deed_of(loan->owner) : loan->deed;
    finding_stop(CHECK_BUFFERS, &loan->deed, is_in_call ? &later : NULL,
                 "buffer changed in flight: that of %s was written to before it was complete%s",
                 loan->deed.call, is_in_call ? ", between these calls" : "");
}

void loans_close(const void *holder)
{
    for (const struct claim *claim = map_get(&by_holder, &holder, sizeof holder); claim;
         claim = claim->next)
        verify(claim->loan);
    loans_forget(holder);
}

static void loan_release(struct loan *loan)
{
    if (--loan->claims > 0)
        return;
    spans_remove(spans_of(loan), &loan->span);
    cover_destroy(&loan->cover);
    pool_give(loan, sizeof *loan);
}

void loans_forget(const void *holder)
{
    struct claim *next = map_remove(&by_holder, &holder, sizeof holder);

    while (next) {
        struct claim *claim = next;

        next = claim->next;
        loan_release(claim->loan);
        list_remove(&claim->in_lender);
        pool_give(claim, sizeof *claim);
    }
}

static void note_filled(struct loan *loan)
{
    uint64_t digest = digest_of(loan);

    if (loan->fillings++ > 0 && loan->twin.call && digest != loan->digest)
        finding_stop(CHECK_BUFFERS, &loan->deed, &loan->twin,
                     "overlapping buffers: two unfinished operations write different data to the "
                     "same bytes");
    loan->digest = digest;
}

void loans_note_filling(struct rank *rank, const struct buffer *buffer, bool is_done)
{
    const struct spans *written = &lender_of(rank)->written;

    if (!written->root || buffer_bytes(buffer) == 0)
        return;

    /* No two that are written overlap, so one element tells which it is. */
    struct cover first = cover_of(&(struct buffer){buffer->address, 1, buffer->type});
    struct loan *loan = first.count > 0 ? loan_that(meets, written, &first) : NULL;
    cover_destroy(&first);
    if (loan && is_watched(loan))
        is_done ? note_filled(loan) : verify(loan);
}

const struct deed *loans_owner_of(struct rank *rank, struct interval memory)
{
    const struct cover whole = {.pieces = &memory, .count = 1};
    const struct loan *loan = loan_that(meets, &lender_of(rank)->written, &whole);

    if (!loan)
        loan = loan_that(meets, &lender_of(rank)->read, &whole);
    return loan ? &loan->deed : NULL;
}

const struct deed *loans_filler_for(const void *holder)
{
    const struct claim *claim = map_get(&by_holder, &holder, sizeof holder);

    return claim && claim->loan->usage == USE_FILLS ? &claim->loan->deed : NULL;
}

void loans_conclude(struct rank *rank)
{
    const struct list *claims = &lender_of(rank)->claims;

    while (!list_is_empty(claims)) {
        const struct claim *claim = CONTAINER_OF(claims->next, struct claim, in_lender);

        if (checks_for(CHECK_ENDINGS))
            finding_note(CHECK_ENDINGS, &claim->loan->deed, NULL,
                         "unfinished operation: nothing completed this %s before MPI_Finalize",
                         claim->loan->deed.call);
        loans_forget(claim->holder);
    }
}
