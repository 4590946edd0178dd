/* Published names. All the ranks of a run share one directory, which is no distance away. */
#include "base/map.h"
#include "base/memory.h"
#include "mpi/calls/dynamic.h"
#include "mpi/core/check.h"
#include "mpi/p2p/polling.h"

#include <stdio.h>
#include <stdlib.h>

/* Port names, by service. Look only after catching up. */
static struct map services;

int mpi_publish_name(struct rank *self, const char *service_name, const char *port_name)
{
    int error = check_text(self, MPI_ERR_PORT, "port_name", port_name, MPI_MAX_PORT_NAME);

    if (error)
        return error;
    thread_catch_up(&self->process.thread);

    void **slot = map_slot_text(&services, service_name);
    if (*slot)
        return FAIL(self, MPI_ERR_SERVICE, "service_name is '%s', which is published already",
                    service_name);
    *slot = duplicate_text(port_name);
    return MPI_SUCCESS;
}

int mpi_unpublish_name(struct rank *self, const char *service_name, const char *port_name)
{
    thread_catch_up(&self->process.thread);

    const char *published = map_get_text(&services, service_name);
    if (!published || strcmp(published, port_name) != 0)
        return FAIL(self, MPI_ERR_SERVICE, "service_name is '%s', which is not published as '%s'",
                    service_name, port_name);
    free(map_remove(&services, service_name, strlen(service_name)));
    return MPI_SUCCESS;
}

static bool is_published(void *service_name)
{
    return map_get_text(&services, service_name) != NULL;
}

/* It costs as much as a test, so that time passes for a client that tries until it succeeds. */
int mpi_lookup_name(struct rank *self, const char *service_name, char *port_name)
{
    if (!poll_look_untold(self, is_published, (void *)service_name))
        return FAIL(self, MPI_ERR_NAME, "service_name is '%s', which is not published",
                    service_name);
    snprintf(port_name, MPI_MAX_PORT_NAME, "%s", (char *)map_get_text(&services, service_name));
    return MPI_SUCCESS;
}
