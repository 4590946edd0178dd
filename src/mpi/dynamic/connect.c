/* Connecting groups that share no communicator: through a port, or through a socket. */
#include "base/map.h"
#include "base/memory.h"
#include "mpi/calls/dynamic.h"
#include "mpi/coll/calls/internal.h"
#include "mpi/construct/bridge.h"
#include "mpi/construct/create.h"
#include "mpi/construct/intercomm.h"
#include "mpi/objects/info.h"
#include "process/image/real.h"
#include "process/life.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    /* Real time. It outlasts TCP's delayed acknowledgements. */
    DELIVERY_MILLISECONDS = 250
};

struct port {
    struct rank *owner;
    int tag;
    int callers; /* who have had no answer yet */
};

/* What a client's leader sends. The answer is the server's group, or NULL for a refusal. */
struct greeting {
    struct group *group; /* held for the server */
    int process;
};

/* What each side of MPI_Comm_join writes to the socket. */
struct token {
    pid_t simulation;
    int process;
};

/* By name. Look only after catching up. */
static struct map ports;

static int waiting_joiners;

static struct group *call(struct rank *self, int process, int tag, struct group *own)
{
    const struct bridge bridge = bridge_to(self, process, tag);
    const struct greeting greeting = {group_hold(own), self->process.index};
    struct group *theirs = NULL;

    bridge_send(self, &bridge, &greeting, sizeof greeting);
    bridge_receive(self, &bridge, &theirs, sizeof theirs);
    return theirs;
}

static struct group *answer(struct rank *self, int tag, struct group *own)
{
    struct bridge bridge = bridge_to(self, self->process.index, tag);
    struct greeting greeting;

    bridge.peer_source = MPI_ANY_SOURCE;
    bridge_receive(self, &bridge, &greeting, sizeof greeting);
    bridge = bridge_to(self, greeting.process, tag);
    bridge_send_group(self, &bridge, own);
    return greeting.group;
}

int mpi_open_port(struct rank *self, char *port_name)
{
    static int opened;

    if (opened == INT_MAX - TAG_OF_FIRST_PORT)
        return FAIL(self, MPI_ERR_PORT, "the program has used all %d port names", opened);

    struct port *port = allocate(1, sizeof *port);
    thread_catch_up(&self->process.thread);
    *port = (struct port){.owner = self, .tag = TAG_OF_FIRST_PORT + opened};
    snprintf(port_name, MPI_MAX_PORT_NAME, "orrery:port:%d", opened++);
    *map_slot_text(&ports, port_name) = port;
    return MPI_SUCCESS;
}

static int find_port(struct rank *self, const char *name, struct port **port)
{
    int error = check_text(self, MPI_ERR_PORT, "port_name", name, MPI_MAX_PORT_NAME);

    if (error)
        return error;
    thread_catch_up(&self->process.thread);
    *port = map_get_text(&ports, name);
    if (!*port)
        return FAIL(self, MPI_ERR_PORT, "port_name is '%s', which is no open port of this run",
                    name);
    return MPI_SUCCESS;
}

static int find_own_port(struct rank *self, const char *name, struct port **port)
{
    int error = find_port(self, name, port);

    if (!error && (*port)->owner != self)
        return FAIL(self, MPI_ERR_PORT, "port_name is '%s', which another process opened", name);
    return error;
}

int mpi_close_port(struct rank *self, const char *port_name)
{
    struct port *port = NULL;
    int error = find_own_port(self, port_name, &port);

    if (error)
        return error;
    map_remove(&ports, port_name, strlen(port_name));
    for (; port->callers > 0; port->callers--)
        group_release(answer(self, port->tag, NULL));
    free(port);
    return MPI_SUCCESS;
}

static int accept_client(struct rank *self, const char *port_name, struct group *own,
                         struct group **theirs)
{
    struct port *port = NULL;
    int error = find_own_port(self, port_name, &port);

    if (error)
        return error;
    *theirs = answer(self, port->tag, own);
    port->callers--;
    return MPI_SUCCESS;
}

static int reach_server(struct rank *self, const char *port_name, struct group *own,
                        struct group **theirs)
{
    struct port *port = NULL;
    int error = find_port(self, port_name, &port);

    if (error)
        return error;
    port->callers++;
    *theirs = call(self, port->owner->process.index, port->tag, own);
    if (!*theirs)
        return FAIL(self, MPI_ERR_PORT, "port_name is '%s', which was closed meanwhile", port_name);
    return MPI_SUCCESS;
}

int mpi_comm_meet(struct rank *self, const char *port_name, MPI_Info info, int root,
                  struct comm *comm, MPI_Comm *newcomm, int is_server)
{
    struct group *theirs = NULL;
    struct comm *intercomm = NULL;
    struct info *hints = NULL;
    int error = check_rank(self, MPI_ERR_ROOT, "root", root, comm->size);

    if (error)
        return error;
    if (comm->rank == root)
        error = check_hints(self, "info", info, &hints);
    if (comm->rank == root && !error)
        error = (is_server ? accept_client : reach_server)(self, port_name, comm->group, &theirs);
    error = intercomm_form(self, comm, root, theirs, error, &intercomm);
    *newcomm = comm_publish(intercomm);
    return error;
}

static bool has_input(int fd)
{
    struct pollfd socket = {.fd = fd, .events = POLLIN};

    return REAL(poll)(&socket, 1, waiting_joiners > 0 ? DELIVERY_MILLISECONDS : 0) > 0;
}

static int read_token(struct rank *self, int fd, int *process)
{
    struct token token;

    if (recv(fd, &token, sizeof token, MSG_WAITALL) != sizeof token ||
        token.simulation != job_pid || (size_t)token.process >= process_count())
        return FAIL(self, MPI_ERR_OTHER, "fd is %d, whose other end is no rank in MPI_Comm_join",
                    fd);
    *process = token.process;
    return MPI_SUCCESS;
}

/* A read that blocked would stop every rank. So the first to come waits for a message instead. */
int mpi_comm_join(struct rank *self, int fd, MPI_Comm *intercomm)
{
    const struct token token = {job_pid, self->process.index};
    struct comm *alone = comm_of_self(self);
    struct comm *joined = NULL;
    struct group *theirs = NULL;
    int peer = 0;

    thread_catch_up(&self->process.thread);
    if (send(fd, &token, sizeof token, MSG_NOSIGNAL) != sizeof token)
        return FAIL(self, MPI_ERR_ARG, "fd is %d, which is no connected socket: %s", fd,
                    strerror(errno));
    if (!has_input(fd)) {
        waiting_joiners++;
        theirs = answer(self, TAG_JOIN, alone->group);
        waiting_joiners--;
    }

    int error = read_token(self, fd, &peer);
    if (!error && !theirs)
        theirs = call(self, peer, TAG_JOIN, alone->group);
    if (!error)
        error = intercomm_form(self, alone, 0, theirs, MPI_SUCCESS, &joined);
    *intercomm = comm_publish(joined);
    return error;
}

int mpi_comm_disconnect(struct rank *self, struct comm *comm)
{
    int error = check_freeable(self, comm);
    char nothing = 0;

    if (error)
        return error;
    coll_synchronize(self, comm);
    if (comm->is_inter) {
        const struct bridge bridge = bridge_across(comm);
        if (comm->rank == 0)
            bridge_swap(self, &bridge, &nothing, &nothing, sizeof nothing);
        coll_bcast_bytes(self, comm, &nothing, sizeof nothing, 0);
    }
    return comm_withdraw(self, comm);
}
