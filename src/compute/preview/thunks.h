/*
 * A thunk is one of the program's instructions, made into a function that acts on a `struct
 * processor`. So the processor itself gives its meaning, and it can reach none of the program's
 * memory.
 */
#ifndef ORRERY_COMPUTE_PREVIEW_THUNKS_H
#define ORRERY_COMPUTE_PREVIEW_THUNKS_H

#include "compute/decoder.h"
#include "compute/preview/processor.h"

typedef void thunk_function(struct processor *processor);

/* False if this machine lets no code be made. The rest may be called from a handler. */
bool thunks_start(void);

void thunks_forget(void);

/* NULL for an instruction that does more than compute, or if there is no room. */
thunk_function *thunk_make(const ZydisDecodedInstruction *decoded,
                           const ZydisDecodedOperand *operands);

/* -1 unless it is a vector register. */
int vector_number(ZydisRegister name);

#endif
