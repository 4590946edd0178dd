/* Telling the user that two ranks disagree, with the line of each. */
#ifndef ORRERY_CHECK_MISMATCH_H
#define ORRERY_CHECK_MISMATCH_H

#include "mpi/datatype/datatype.h"

/* One side of a transfer or of a collective. */
struct party {
    int process;
    uintptr_t site;
    const char *deed;      /* "sends", or the name of the call */
    struct datatype *type; /* NULL if the data is not in question */
    MPI_Count bytes;
};

/* Whether an error on that object ends the job. */
bool scope_is_fatal(const struct error_scope *scope);

/* `is_grave` ends the job, unless orrery/mismatch says otherwise. `second` may be NULL. */
COLD PRINTF_LIKE(4, 5) void mismatch_report(bool is_grave, const struct party *first,
                                            const struct party *second, const char *format, ...);

/* If the two differ in type within the shorter one, reports the first element that does. */
bool mismatch_report_types(const char *where, const struct party *first,
                           const struct party *second);

/* How many pairs of lines there were warnings for. */
size_t mismatches_warned_of(void);

#endif
