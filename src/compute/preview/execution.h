/* Carries out instructions on copies of registers and memory. It may be called from a handler. */
#ifndef ORRERY_COMPUTE_PREVIEW_EXECUTION_H
#define ORRERY_COMPUTE_PREVIEW_EXECUTION_H

#include "compute/preview/decoded.h"
#include "compute/preview/overlay.h"

struct execution {
    struct processor processor;
    struct overlay memory;
    struct decoded *next;
    bool has_vectors;
    bool is_stopped;
};

void execution_begin(struct execution *self, const struct processor *start, bool has_vectors);

bool execution_goes_on(const struct execution *self);

/* Goes on for so many instructions. False if it cannot: `next` and the memory's fault then say why.
 */
bool execution_advance(struct execution *self, uint32_t instructions);

#endif
