/* Takes each argument across as its signature says. */
#include "base/memory.h"
#include "binding/foreign/adapters.h"
#include "binding/foreign/entry.h"
#include "binding/foreign/shared_state.h"
#include "binding/services.h"

#include <stdlib.h>

static mpi_word load(const void *array, size_t size, size_t index)
{
    return size == sizeof(int) ? ((const int *)array)[index] : ((const mpi_word *)array)[index];
}

static void store(void *array, size_t size, size_t index, mpi_word value)
{
    if (size == sizeof(int))
        ((int *)array)[index] = (int)value;
    else
        ((mpi_word *)array)[index] = value;
}

/* A negative one is left for the call to refuse. */
static size_t length_of(const struct crossing *crossing, const struct passage *passage)
{
    if (passage->companion == ALONE)
        return 1;

    mpi_word given = crossing->given[passage->companion];
    mpi_word length = passage->is_companion_wide ? given : (int)given;
    return length > 0 ? (size_t)length : 0;
}

static void *fill_with_ours(const struct dialect *dialect, enum family family, void *ours,
                            const void *theirs, size_t length)
{
    for (size_t i = 0; i < length; i++)
        store(ours, our_size(family), i,
              orrery_to_ours(dialect, family, load(theirs, their_size(dialect, family), i)));
    return ours;
}

/* Our values are followed by a copy, which shows those that the call has changed. */
static void *values_in(struct crossing *crossing, const struct passage *passage, const void *theirs)
{
    size_t length = length_of(crossing, passage);
    size_t size = our_size(passage->family);
    char *ours = crossing_borrow(crossing, 2 * length * size);

    if (passage->way != OUT)
        fill_with_ours(crossing->dialect, passage->family, ours, theirs, length);
    for (size_t i = 0; i < length; i++) {
        if (passage->way == OUT)
            store(ours, size, i, NOT_SET);
        store(ours, size, length + i, load(ours, size, i));
    }
    return ours;
}

static void values_out(const struct crossing *crossing, const struct passage *passage,
                       const void *ours, void *theirs)
{
    const struct dialect *dialect = crossing->dialect;
    enum family family = passage->family;
    size_t length = length_of(crossing, passage);

    for (size_t i = 0; i < length; i++) {
        mpi_word value = load(ours, our_size(family), i);

        if (value != load(ours, our_size(family), length + i))
            store(theirs, their_size(dialect, family), i, to_theirs(dialect, family, value));
    }
}

static void *statuses_in(struct crossing *crossing, const struct passage *passage,
                         const int *theirs)
{
    if ((mpi_word)theirs == crossing->dialect->status_ignore)
        return MPI_STATUS_IGNORE;

    size_t length = length_of(crossing, passage);
    MPI_Status *ours = crossing_borrow(crossing, length * sizeof *ours);
    if (passage->way == STATUS_IN)
        status_to_ours(crossing->dialect, theirs, ours);
    for (size_t i = 0; passage->way == STATUS_OUT && i < length; i++)
        status_blank(&ours[i]);
    return ours;
}

static void statuses_out(const struct crossing *crossing, const struct passage *passage,
                         const MPI_Status *ours, int *theirs)
{
    const struct dialect *dialect = crossing->dialect;
    size_t length = length_of(crossing, passage);

    for (size_t i = 0; i < length; i++)
        status_to_theirs(dialect, &ours[i], theirs + i * dialect->abi->status.length);
}

static void string_out(const struct crossing *crossing, const struct passage *passage,
                       const char *ours, char *theirs)
{
    size_t length = strnlen(ours, (size_t)crossing->dialect->abi->limits[passage->family] - 1);

    memcpy(theirs, ours, length);
    theirs[length] = '\0';
    if (passage->companion != ALONE)
        *(int *)crossing->given[passage->companion] = (int)length;
}

static size_t count_peers(mpi_word comm, enum way way)
{
    struct peer_counts counts = orrery_count_peers((const void *)comm);

    if (way == SOURCE_TYPES)
        return counts.sources;
    return way == DESTINATION_TYPES ? counts.destinations : counts.all;
}

static void *types_in(const struct crossing *crossing, const struct passage *passage,
                      const void *theirs)
{
    const struct dialect *dialect = crossing->dialect;
    mpi_word comm = orrery_to_ours(dialect, FAMILY_COMM, crossing->given[passage->companion]);
    bool is_ignored =
        passage->way == SEND_TYPES && crossing->arguments[0] == (mpi_word)MPI_IN_PLACE;
    size_t length = is_ignored ? 0 : count_peers(comm, passage->way);

    return fill_with_ours(dialect, FAMILY_DATATYPE, allocate(length + 1, sizeof(mpi_word)), theirs,
                          length);
}

static void types_out(const struct crossing *crossing, const struct passage *passage, void *ours,
                      int error)
{
    const struct signature *signature = crossing->signature;

    if (signature->ends_with_request && !error)
        attach(*(mpi_word *)crossing->arguments[signature->arity - 1], passage->way, ours);
    else
        free(ours);
}

static mpi_word go_in(struct crossing *crossing, const struct passage *passage)
{
    mpi_word given = crossing->given[passage->at];

    if (passage->way == BY_VALUE)
        return orrery_to_ours(crossing->dialect, passage->family, given);
    if (!given)
        return 0;
    switch (passage->way) {
    case IN:
    case OUT:
    case IN_OUT:
        return (mpi_word)values_in(crossing, passage, (const void *)given);
    case STATUS_IN:
    case STATUS_OUT:
        return (mpi_word)statuses_in(crossing, passage, (const int *)given);
    case STRING_OUT:
        return (mpi_word)crossing_borrow(crossing, MPI_MAX_LIBRARY_VERSION_STRING);
    default:
        return (mpi_word)types_in(crossing, passage, (const void *)given);
    }
}

static void come_back(const struct crossing *crossing, const struct passage *passage, int error)
{
    void *ours = (void *)crossing->arguments[passage->at];
    void *theirs = (void *)crossing->given[passage->at];

    if (!ours)
        return;
    switch (passage->way) {
    case BY_VALUE:
    case IN:
    case STATUS_IN:
        break;
    case OUT:
    case IN_OUT:
        values_out(crossing, passage, ours, theirs);
        break;
    case STATUS_OUT:
        statuses_out(crossing, passage, ours, theirs);
        break;
    case STRING_OUT:
        if (!error)
            string_out(crossing, passage, ours, theirs);
        break;
    default:
        types_out(crossing, passage, ours, error);
    }
}

static int cross(struct signature *signature, const mpi_word *given, const void *caller,
                 enum language language)
{
    /* Field by field, as an initialiser would clear the scratch. */
    struct crossing crossing;

    crossing.signature = signature;
    crossing.dialect = orrery_dialect(language);
    crossing.caller = caller;
    crossing.given = given;
    crossing.scratch_used = 0;
    crossing.overflow = NULL;
    for (int i = 0; i < MOST_ARGUMENTS; i++)
        crossing.arguments[i] = i < signature->arity ? given[i] : 0;
    if (!crossing.dialect)
        return crossing_call(&crossing);

    for (int i = 0; i < signature->passage_count; i++)
        crossing.arguments[signature->passages[i].at] = go_in(&crossing, &signature->passages[i]);

    int error = signature->adapter ? adapt(&crossing) : crossing_call(&crossing);
    for (int i = 0; i < signature->passage_count; i++)
        come_back(&crossing, &signature->passages[i], error);
    crossing_end(&crossing);
    return error ? (int)to_theirs(crossing.dialect, FAMILY_ERROR, error) : MPI_SUCCESS;
}

int orrery_translate(struct signature *signature, const mpi_word *given, const void *caller,
                     enum language language)
{
    struct process *paused = signature->is_local ? NULL : orrery_pause_program(caller);
    int error = cross(signature, given, caller, language);

    if (paused)
        orrery_resume_program(paused, caller);
    return error;
}

int enter(struct signature *signature, const mpi_word *given, const void *caller)
{
    return orrery_translate(signature, given, caller, LANGUAGE_C);
}
