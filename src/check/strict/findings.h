/* Telling the user what the checker has found. */
#ifndef ORRERY_CHECK_STRICT_FINDINGS_H
#define ORRERY_CHECK_STRICT_FINDINGS_H

#include "mpi/core/rank.h"
#include "settings/settings.h"

/* A call that has a part in an error. */
struct deed {
    int process;
    const char *call;
    uintptr_t site;
};

static inline bool checks_for(enum check_topic topic)
{
    return !(settings.checks_left_out & topic);
}

/* The call that the rank is in. */
struct deed deed_of(const struct rank *self);

/* Ends the job. `second` may be NULL. */
COLD PRINTF_LIKE(4, 5) _Noreturn void finding_stop(enum check_topic topic, const struct deed *first,
                                                   const struct deed *second, const char *format,
                                                   ...);

/* For an error that does the run no harm: it goes on, and fails at its end. Once for each line. */
COLD PRINTF_LIKE(4, 5) void finding_note(enum check_topic topic, const struct deed *first,
                                         const struct deed *second, const char *format, ...);

void finding_say_way_past(enum check_topic topic);

size_t findings_noted(void);

#endif
