/* Communicators. Each member has its own struct comm; they share the groups and the context. */
#ifndef ORRERY_MPI_COMM_COMM_H
#define ORRERY_MPI_COMM_COMM_H

#include "mpi/comm/part.h"
#include "mpi/group/group.h"
#include "mpi/objects/attribute.h"

/* Added to a communicator's context, to keep kinds of traffic apart. */
enum channel {
    CHANNEL_USER,
    CHANNEL_COLLECTIVE,
    CHANNEL_LOCAL_COLLECTIVE, /* within one side of an intercommunicator */
    CHANNEL_INTERNAL,
    CHANNELS
};

/* Contexts that context_create() never gives. */
enum {
    CONTEXT_OF_SELF = 0,
    CONTEXT_OF_STRANGERS = CHANNELS, /* for those with no communicator; sources are processes */
    FIRST_CREATED_CONTEXT = 2 * CHANNELS
};

struct comm {
    struct error_scope scope;
    unsigned context; /* the same in all members, and a multiple of CHANNELS */
    int rank, size;
    int peer_count;
    struct group *peers; /* whom ranks in calls refer to: the remote group, or else `group` */
    struct group *group;
    long references;
    bool is_inter;
    unsigned char assertions; /* a bit for each mpi_assert_ hint */
    unsigned collectives_begun;
    unsigned calls_entered;  /* in the ledger, which its members share */
    struct session *session; /* NULL in the world model */

    /* Each is NULL, or starts with a struct comm_part. */
    struct ledger *ledger;
    struct node_layout *nodes;
    struct bsend_pool *buffer; /* from MPI_Comm_attach_buffer */
    struct topology *topology;

    struct attributes attributes;
    char *name; /* NULL until it is set */
};

unsigned context_create(void);

/* Sets self->world, from self->job. */
void comm_make_world(struct rank *self);

/* Deletes the attributes of MPI_COMM_SELF, then of MPI_COMM_WORLD. Both stay usable. */
int comm_finalize(struct rank *self);

/* MPI_COMM_SELF. */
struct comm *comm_of_self(struct rank *self);

/* It has one reference and no handle, and holds its groups. `remote` may be NULL. */
struct comm *comm_allocate(struct rank *self, unsigned context, struct group *group,
                           struct group *remote);
void comm_destroy(struct comm *comm);

static inline struct comm *comm_hold(struct comm *comm)
{
    comm->references++;
    return comm;
}

static inline void comm_release(struct comm *comm)
{
    if (UNLIKELY(--comm->references == 0))
        comm_destroy(comm);
}

static inline struct rank *comm_peer(const struct comm *comm, int rank)
{
    return rank_at(group_process(comm->peers, rank));
}

int check_rare_comm(struct rank *self, const char *name, MPI_Comm handle, struct comm **comm);

/* Each also offers the communicator as the call's error scope. */
static inline int check_comm(struct rank *self, const char *name, MPI_Comm handle,
                             struct comm **comm)
{
    *comm = LIKELY(handle == MPI_COMM_WORLD) ? self->world : handle_object(handle, HANDLE_COMM);
    if (UNLIKELY(!*comm))
        return check_rare_comm(self, name, handle, comm);
    error_offer_scope(self, &(*comm)->scope);
    return MPI_SUCCESS;
}

int check_comm_scope(struct rank *self, const char *name, MPI_Comm handle,
                     struct error_scope **scope);
int check_intracomm(struct rank *self, const char *name, MPI_Comm handle, struct comm **comm);
int check_intercomm(struct rank *self, const char *name, MPI_Comm handle, struct comm **comm);

static ALWAYS_INLINE int check_destination(struct rank *self, const char *name,
                                           const struct comm *comm, int rank)
{
    if (UNLIKELY(rank == MPI_PROC_NULL))
        return MPI_SUCCESS;
    return check_rank(self, MPI_ERR_RANK, name, rank, comm->peer_count);
}

static inline int check_source(struct rank *self, const char *name, const struct comm *comm,
                               int rank)
{
    return UNLIKELY(rank == MPI_ANY_SOURCE) ? MPI_SUCCESS
                                            : check_destination(self, name, comm, rank);
}

#endif
