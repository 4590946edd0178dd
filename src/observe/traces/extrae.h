/* The numbers that Extrae gives to MPI's calls, and that Paraver's stock views expect. */
#ifndef ORRERY_OBSERVE_TRACES_EXTRAE_H
#define ORRERY_OBSERVE_TRACES_EXTRAE_H

#include <stddef.h>

enum {
    TYPE_POINT_TO_POINT = 50000001,
    TYPE_COLLECTIVE,
    TYPE_OTHER,
    TYPE_ONE_SIDED,
    TYPE_IO,
    TYPE_IO_SIZE = 50000110,
    TYPE_ONE_SIDED_SIZE = 50001000,
    TYPE_ONE_SIDED_TARGET,
    TYPE_COLLECTIVE_SENT = 50100001,
    TYPE_COLLECTIVE_RECEIVED,
    TYPE_COLLECTIVE_ROOT,
    TYPE_COLLECTIVE_COMM
};

enum {
    STATE_RUNNING = 1,
    STATE_SYNCHRONISATION = 5,
    STATES = 18
};

extern const char *const extrae_states[STATES];

struct function_code {
    int state, type, value;
    const char *label; /* of the value, which a few functions share; kept for ever */
};

/* `number` gives a value of its own to a function that Extrae lacks. */
struct function_code extrae_code_of(const char *function, size_t number);

#endif
