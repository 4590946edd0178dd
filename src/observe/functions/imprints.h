/* What the callers of an MPI call have in the registers that their callees must keep. */
#ifndef ORRERY_OBSERVE_FUNCTIONS_IMPRINTS_H
#define ORRERY_OBSERVE_FUNCTIONS_IMPRINTS_H

#include "observe/analysis/places.h"

struct imprint {
    size_t depth;                    /* 0 if none was taken */
    uint64_t digests[DEEPEST_CHAIN]; /* for each frame, innermost first */
};

/* For the call that is being made. */
void imprint_take(struct imprint *imprint, const struct call_chain *chain);

/* How many of the outer frames are alike, up to `most`. */
size_t imprints_agree(const struct imprint *then, const struct imprint *now, size_t most);

#endif
