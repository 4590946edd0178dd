/* What a sampled block may not do. */
#ifndef ORRERY_COMPUTE_SAMPLING_SAMPLE_H
#define ORRERY_COMPUTE_SAMPLING_SAMPLE_H

#include "base/compiler.h"
#include "process/process.h"

COLD _Noreturn void sample_refuse_call(const struct process *self, const char *name);

/* Stops the job if the process is inside a sampled block. */
static inline void sample_forbid_call(struct process *self, const char *name)
{
    if (UNLIKELY(self->open_samples))
        sample_refuse_call(self, name);
}

#endif
