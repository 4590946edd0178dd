#include "binding/foreign/dialect.h"

#include "base/map.h"
#include "binding/foreign/shared_state.h"
#include "binding/services.h"
#include "mpi/core/handle.h"
#include "mpi/core/status.h"

#include <limits.h>
#include <stdatomic.h>

enum {
    INVALID_CONSTANT = MPI_UNDEFINED - 1,
    INVALID_BIT = 1 << 30,
};

/* In our mpi.h, the names are macros. */
EXPORTED void *status_ignore __asm__("MPI_F_STATUS_IGNORE");
EXPORTED void *statuses_ignore __asm__("MPI_F_STATUSES_IGNORE");
EXPORTED void *f08_status_ignore __asm__("MPI_F08_STATUS_IGNORE");
EXPORTED void *f08_statuses_ignore __asm__("MPI_F08_STATUSES_IGNORE");

static struct dialect dialects[LANGUAGE_FORTRAN + 1];
static atomic_bool is_settled;

/* Or the free one where it would go. */
static size_t slot_of(const struct dictionary *dictionary, enum family family, mpi_word from)
{
    size_t slot = hash_word((uint64_t)from * 64 + family) % DICTIONARY_SLOTS;

    while (dictionary->slots[slot].family &&
           (dictionary->slots[slot].family != family || dictionary->slots[slot].from != from))
        slot = (slot + 1) % DICTIONARY_SLOTS;
    return slot;
}

static mpi_word look_up(const struct dictionary *dictionary, enum family family, mpi_word from,
                        mpi_word otherwise)
{
    const struct translation *found = &dictionary->slots[slot_of(dictionary, family, from)];

    return found->family ? found->to : otherwise;
}

/* The first translation of a value stays. */
static void define(struct dictionary *dictionary, enum family family, mpi_word from, mpi_word to)
{
    struct translation *slot = &dictionary->slots[slot_of(dictionary, family, from)];

    if (!slot->family)
        *slot = (struct translation){family, from, to};
}

static bool is_created_by_calls(enum family family)
{
    return family <= LAST_HANDLE_FAMILY || family == FAMILY_KEYVAL;
}

static bool is_set_of_bits(enum family family)
{
    return family == FAMILY_AMODE || family == FAMILY_ASSERTION;
}

static void learn(struct dialect *dialect, const struct abi *abi, enum language language)
{
    bool is_c = language == LANGUAGE_C;

    dialect->abi = abi;
    dialect->handle_size = is_c ? abi->handle_size : sizeof(mpi_word);
    dialect->mark = is_c ? abi->mark_in_c : abi->mark_in_fortran;
    dialect->status_ignore = is_c ? abi->status_ignore : (mpi_word)MPI_STATUS_IGNORE;
    for (const struct constant *constant = abi->constants; constant->family; constant++) {
        bool is_sentinel = constant->family == FAMILY_BUFFER || constant->family == FAMILY_WEIGHTS;
        mpi_word in_fortran = is_sentinel ? constant->ours : constant->in_fortran;
        mpi_word theirs = is_c ? constant->in_c : in_fortran;

        define(&dialect->inward, constant->family, theirs, constant->ours);
        define(&dialect->outward, constant->family, constant->ours, theirs);
    }
    /* Other values cross as they are, unless they would gain a meaning by that. */
    for (const struct constant *constant = abi->constants; constant->family; constant++)
        if (!is_created_by_calls(constant->family) && !is_set_of_bits(constant->family))
            define(&dialect->inward, constant->family, constant->ours, INVALID_CONSTANT);
    dialect->last_error = (int)look_up(&dialect->outward, FAMILY_ERROR, MPI_ERR_LASTCODE, 0);
}

static COLD void settle(void)
{
    enum mpi_abi name = orrery_abi_of_program();
    const struct abi *abi = name == ABI_MPICH ? &orrery_mpich : &orrery_openmpi;

    shared_state_lock();
    if (!is_settled && name != ABI_STANDARD) {
        learn(&dialects[LANGUAGE_C], abi, LANGUAGE_C);
        learn(&dialects[LANGUAGE_FORTRAN], abi, LANGUAGE_FORTRAN);
        status_ignore = abi->legacy_sentinels[SENTINEL_STATUS_IGNORE];
        statuses_ignore = abi->legacy_sentinels[SENTINEL_STATUSES_IGNORE];
        f08_status_ignore = abi->modern_sentinels[SENTINEL_STATUS_IGNORE];
        f08_statuses_ignore = abi->modern_sentinels[SENTINEL_STATUSES_IGNORE];
    }
    is_settled = true;
    shared_state_unlock();
}

const struct dialect *orrery_dialect(enum language language)
{
    if (UNLIKELY(!is_settled))
        settle();
    return dialects[language].abi ? &dialects[language] : NULL;
}

/* Whether its predefined handles are. */
static bool are_addresses(const struct dialect *dialect)
{
    return dialect == &dialects[LANGUAGE_C] && dialect->handle_size == sizeof(void *);
}

static mpi_word mark_of(const struct dialect *dialect, enum family family)
{
    return family == FAMILY_KEYVAL ? dialect->abi->mark_in_fortran : dialect->mark;
}

static mpi_word translate_bits(const struct dictionary *dictionary, enum family family,
                               unsigned bits)
{
    mpi_word result = 0;

    for (; bits; bits &= bits - 1)
        result |= look_up(dictionary, family, bits & -bits, INVALID_BIT);
    return result;
}

mpi_word orrery_to_ours(const struct dialect *dialect, enum family family, mpi_word theirs)
{
    if (their_size(dialect, family) == sizeof(int))
        theirs = (int)theirs;
    if (is_created_by_calls(family)) {
        uintptr_t created = (uintptr_t)(theirs ^ mark_of(dialect, family));

        if (created <= INT_MAX && created % MOST_HANDLES >= FIRST_CREATED_HANDLE)
            return (mpi_word)created;
        if (are_addresses(dialect))
            theirs = (mpi_word)orrery_original_address((const void *)theirs);
        return look_up(&dialect->inward, family, theirs, UNKNOWN_HANDLE);
    }
    if (is_set_of_bits(family))
        return translate_bits(&dialect->inward, family, (unsigned)theirs);
    if (family == FAMILY_ERROR && theirs > dialect->last_error)
        return theirs - dialect->last_error + MPI_ERR_LASTCODE;
    return look_up(&dialect->inward, family, theirs, theirs);
}

mpi_word to_theirs(const struct dialect *dialect, enum family family, mpi_word ours)
{
    if (is_created_by_calls(family) && ours >= FIRST_CREATED_HANDLE)
        return ours | mark_of(dialect, family);
    if (is_set_of_bits(family))
        return translate_bits(&dialect->outward, family, (unsigned)ours);
    if (family == FAMILY_ERROR && ours > MPI_ERR_LASTCODE)
        return ours - MPI_ERR_LASTCODE + dialect->last_error;

    mpi_word theirs = look_up(&dialect->outward, family, ours, ours);
    if (is_created_by_calls(family) && are_addresses(dialect))
        return (mpi_word)orrery_own_address((const void *)theirs);
    return theirs;
}

void status_to_ours(const struct dialect *dialect, const int *theirs, MPI_Status *ours)
{
    const struct status_layout *layout = &dialect->abi->status;

    ours->MPI_SOURCE = (int)orrery_to_ours(dialect, FAMILY_RANK, theirs[layout->source]);
    ours->MPI_TAG = (int)orrery_to_ours(dialect, FAMILY_TAG, theirs[layout->tag]);
    ours->MPI_ERROR = (int)orrery_to_ours(dialect, FAMILY_ERROR, theirs[layout->error]);
    status_set_bytes(ours, layout->bytes(theirs));
    ours->MPI_internal[STATUS_CANCELLED_AT] = layout->is_cancelled(theirs);
}

void status_blank(MPI_Status *ours)
{
    ours->MPI_SOURCE = ours->MPI_TAG = ours->MPI_ERROR = NOT_SET;
    status_set_bytes(ours, NOT_SET);
    ours->MPI_internal[STATUS_CANCELLED_AT] = NOT_SET;
}

void status_to_theirs(const struct dialect *dialect, const MPI_Status *ours, int *theirs)
{
    const struct status_layout *layout = &dialect->abi->status;

    if (ours->MPI_SOURCE != NOT_SET)
        theirs[layout->source] = (int)to_theirs(dialect, FAMILY_RANK, ours->MPI_SOURCE);
    if (ours->MPI_TAG != NOT_SET)
        theirs[layout->tag] = (int)to_theirs(dialect, FAMILY_TAG, ours->MPI_TAG);
    if (ours->MPI_ERROR != NOT_SET)
        theirs[layout->error] = (int)to_theirs(dialect, FAMILY_ERROR, ours->MPI_ERROR);
    if (status_bytes(ours) != NOT_SET)
        layout->set_bytes(theirs, status_bytes(ours));
    if (ours->MPI_internal[STATUS_CANCELLED_AT] != NOT_SET)
        layout->set_cancelled(theirs, ours->MPI_internal[STATUS_CANCELLED_AT]);
}
