/* The writers of traces for viewers. Each takes the events, once the job is over. */
#ifndef ORRERY_OBSERVE_TRACES_FORMATS_H
#define ORRERY_OBSERVE_TRACES_FORMATS_H

#include "observe/analysis/results.h"
#include "observe/analysis/wording.h"
#include "observe/traces/events.h"

#include <math.h>

struct trace_job {
    const struct results *results;
    const char *command;
    struct roster comment; /* its lines */
    struct output *output;
    /* The hosts that have ranks, in the order of their first, and each rank's place there. */
    struct roster hosts; /* of struct cpu */
    size_t *host_of_rank;
};

/* The preparations stop the job if it could not be written. The writers complain, and fail. */
bool paje_write(const struct trace_job *job);
void paraver_prepare(const struct output *output);
bool paraver_write(const struct trace_job *job);
bool perfetto_write(const struct trace_job *job);
void otf2_prepare(const struct output *output);
bool otf2_write(const struct trace_job *job);

#define PAUSE_NAME "waiting for a thread"

enum call_class {
    CALL_SENDS,
    CALL_STARTS_SEND,
    CALL_RECEIVES,
    CALL_STARTS_RECEIVE,
    CALL_EXCHANGES,
    CALL_WAITS,
    CALL_POLLS,
    CALL_SYNCHRONISES,
    CALL_IS_COLLECTIVE,
    CALL_USES_FILE,
    CALL_IS_ONE_SIDED,
    CALL_IS_OTHER,
    CALL_CLASSES
};

enum call_class call_class_of(const char *function);

static inline const char *function_name(const struct trace_job *job, size_t number)
{
    return ((const struct function_profile *)job->results->functions.items[number])->name;
}

static inline struct words host_name(const struct trace_job *job, size_t number)
{
    return words_host(((const struct cpu *)job->hosts.items[number])->host);
}

static inline unsigned long long nanoseconds(double seconds)
{
    const double per_second = 1e9;

    return (unsigned long long)llround(seconds * per_second);
}

#endif
