/* What the runtime does for the library that translates other MPIs' ABIs. */
#ifndef ORRERY_BINDING_SERVICES_H
#define ORRERY_BINDING_SERVICES_H

#include "abi/sonames.h"
#include "base/compiler.h"

/* Never ABI_NONE. */
EXPORTED enum mpi_abi orrery_abi_of_program(void);

/*
 * Around the translation of a call that is not local, which so takes no simulated time. The first
 * may suspend, and gives what the second takes.
 */
EXPORTED struct process *orrery_pause_program(const void *caller);
EXPORTED void orrery_resume_program(struct process *paused, const void *caller);

/* Handles and sentinels may be variables of the program, of which each of its copies has its own.
 */
EXPORTED const void *orrery_original_address(const void *address);
EXPORTED const void *orrery_own_address(const void *original);

/* Gives the next call the program's return address, or the line of Python behind it. */
EXPORTED void orrery_note_caller(const void *address, bool is_local);

/* Where an operation or an error handler that was created keeps its context. */
EXPORTED void **orrery_context_of(const void *handle);

/* That of the one whose function has just been called. */
EXPORTED void *orrery_callback_context(void);

struct peer_counts {
    size_t all, sources, destinations;
};

/* Zeros for what a call would refuse. */
EXPORTED struct peer_counts orrery_count_peers(const void *comm);

/* Raises MPI_ERR_UNSUPPORTED_OPERATION for a function that we lack, or ends the job. */
EXPORTED int orrery_refuse_call(const char *name, bool is_fatal);

#endif
