#include "binding/services.h"

#include "binding/entry.h"
#include "debug/python.h"
#include "mpi/comm/topology.h"
#include "mpi/core/callback.h"
#include "mpi/core/fatal.h"
#include "mpi/objects/errhandler.h"
#include "process/image/mpi_objects.h"
#include "settings/settings.h"

#include <stdlib.h>

enum mpi_abi orrery_abi_of_program(void)
{
    enum mpi_abi abi = mpi_objects_abi(&image_here()->objects);

    return abi ? abi : ABI_STANDARD;
}

struct process *orrery_pause_program(const void *caller)
{
    struct process *paused = burst_interrupt_at(caller);

    if (paused)
        ((struct rank *)paused)->caller->awaits_translation = true;
    return paused;
}

void orrery_resume_program(struct process *paused, const void *caller)
{
    ((struct rank *)paused)->caller->awaits_translation = false;
    burst_begin_anywhere(paused, process_site(paused, caller));
}

const void *orrery_original_address(const void *address)
{
    const struct object *object =
        image_first()->lane ? image_object_at(image_of_this_thread(), address) : NULL;

    return object ? (const char *)address - object_shift(object) : address;
}

const void *orrery_own_address(const void *original)
{
    return image_own_address(image_of_this_thread(), original);
}

/* Only the list of leaks names the places of local calls. Finding one is no work of the program. */
void orrery_note_caller(const void *address, bool is_local)
{
    if (python_is_loaded() && (!is_local || settings.analyze)) {
        struct process *self = burst_interrupt();
        uintptr_t place = process_running() ? python_place_here() : 0;

        burst_resume(self);
        address = place ? (const void *)(place + 1) : address;
    }
    orrery_fortran_caller = address;
}

void **orrery_context_of(const void *handle)
{
    struct op *op = handle_object(handle, HANDLE_OP);
    struct errhandler *handler = handle_object(handle, HANDLE_ERRHANDLER);

    return op ? &op->context : &handler->context;
}

void *orrery_callback_context(void)
{
    return callback_context;
}

struct peer_counts orrery_count_peers(const void *comm)
{
    const struct rank *self = (const struct rank *)process_resident();
    const struct comm *found =
        comm == MPI_COMM_WORLD ? self->world : handle_object(comm, HANDLE_COMM);
    struct peer_counts counts = {.all = comm == MPI_COMM_SELF ? 1 : 0};

    if (found)
        counts.all = (size_t)found->peer_count;
    if (found && found->topology) {
        counts.sources = (size_t)found->topology->neighbours.source_count;
        counts.destinations = (size_t)found->topology->neighbours.destination_count;
    }
    return counts;
}

int orrery_refuse_call(const char *name, bool is_fatal)
{
    struct call call;
    struct rank *self = call_begin_local(&call, name);
    int error = FAIL(self, MPI_ERR_UNSUPPORTED_OPERATION,
                     "this is an extension of another MPI, which Orrery lacks");

    if (is_fatal)
        job_end_fatally(self, EXIT_FAILURE, error_record(self, error));
    return call_end(self, &call, error);
}
