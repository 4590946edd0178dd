/* What every entry point does on its way in and out. */
#ifndef ORRERY_BINDING_ENTRY_H
#define ORRERY_BINDING_ENTRY_H

#include "base/message.h"
#include "binding/caller.h"
#include "compute/burst.h"
#include "compute/sampling/sample.h"
#include "mpi/comm/comm.h"
#include "mpi/core/observers.h"
#include "mpi/core/request.h"
#include "mpi/init/raise.h"
#include "mpi/objects/info.h"
#include "mpi/op/op.h"
#include "process/life.h"

#include <limits.h>

/* A profiler's own MPI_X wins over this one, and reaches ours as PMPI_X. */
#define PROFILED(name)                                                                             \
    extern __typeof__(PMPI_##name) MPI_##name __attribute__((weak, alias("PMPI_" #name)))

/* For a call that is not made by a rank's thread: a copy of its rank, or the job's end. */
COLD struct rank *rank_for_stranger(const char *name);

/* It and its callers here are always inlined, so that the return address is the entry point's. */
static ALWAYS_INLINE const void *programs_caller(void)
{
    return UNLIKELY(orrery_fortran_caller) ? orrery_fortran_caller : __builtin_return_address(0);
}

/* For calls that involve no other rank. Their time is part of the computation around them. */
static ALWAYS_INLINE struct rank *call_begin_local(struct call *call, const char *name)
{
    struct rank *self = (struct rank *)process_current;
    const void *caller = programs_caller();

    orrery_fortran_caller = NULL;
    if (UNLIKELY(!self || !on_simulation_thread))
        self = rank_for_stranger(name);
    sample_forbid_call(&self->process, name);
    *call = (struct call){
        .name = name, .site = process_site(&self->process, caller), .outer = self->caller->call};
    self->caller->call = call;
    return self;
}

static ALWAYS_INLINE struct rank *call_begin(struct call *call, const char *name)
{
    const void *caller = programs_caller();
    struct rank *self = call_begin_local(call, name);

    call->pauses_computation = self->process.in_program;
    if (LIKELY(call->pauses_computation)) {
        call->is_observed = true;
        burst_end_at(&self->process, caller);
    } else {
        call->is_observed = self->caller->awaits_translation;
        self->caller->awaits_translation = false;
    }
    if (call->is_observed)
        OBSERVE(call_begun(self, name, call->site));
    return self;
}

static inline int call_end_quietly(struct rank *self, const struct call *call, int error)
{
    self->caller->call = call->outer;
    if (UNLIKELY(observers) && call->is_observed)
        OBSERVE(call_ended(self));
    if (LIKELY(call->pauses_computation))
        burst_begin_anywhere(&self->process, call->site);
    else
        burst_go_on_anywhere(&self->process);
    return error;
}

static inline int call_end(struct rank *self, const struct call *call, int error)
{
    return call_end_quietly(self, call, UNLIKELY(error) ? error_raise(self, error) : MPI_SUCCESS);
}

/* The tool interface runs no error handler, and has its own class for a bad argument. */
static inline int call_end_tool(struct rank *self, const struct call *call, int error)
{
    return call_end_quietly(self, call, error == MPI_ERR_ARG ? MPI_T_ERR_INVALID : error);
}

static inline MPI_Count narrow_count(MPI_Count count, size_t result_size)
{
    bool fits = result_size == sizeof count || (count >= INT_MIN && count <= INT_MAX);

    return fits ? count : MPI_UNDEFINED;
}

#endif
