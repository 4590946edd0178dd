/* The copy of a message's bytes. */
#ifndef ORRERY_MPI_DATATYPE_PAYLOAD_H
#define ORRERY_MPI_DATATYPE_PAYLOAD_H

#include "base/compiler.h"

#include <string.h>

enum {
    LEAST_LARGE_PAYLOAD = 2 << 10
};

/* Only for the next. */
void payload_copy_large(char *to, const char *from, size_t size);

/* As memmove(), but pages that nobody has written may stay so, and go on costing no memory. */
static inline void payload_copy(void *to, const void *from, size_t size)
{
    if (size < LEAST_LARGE_PAYLOAD)
        memmove(to, from, size);
    else
        payload_copy_large(to, from, size);
}

#endif
