/* The C library's own functions, which our stand-ins hide from everyone, ourselves included. */
#ifndef ORRERY_PROCESS_IMAGE_REAL_H
#define ORRERY_PROCESS_IMAGE_REAL_H

#include "base/compiler.h"

COLD __attribute__((returns_nonnull)) void *real_function(const char *name);

/* REAL(puts)("text") */
#define REAL(name)                                                                                 \
    (__extension__({                                                                               \
        static __typeof__(name) *found_##name;                                                     \
        if (UNLIKELY(!found_##name))                                                               \
            found_##name = (__typeof__(name) *)real_function(#name);                               \
        found_##name;                                                                              \
    }))

#endif
