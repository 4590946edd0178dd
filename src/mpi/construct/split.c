/* Splitting communicators. Rank 0 builds each group once, and sends its address to the members. */
#include "base/memory.h"
#include "mpi/calls/communicator.h"
#include "mpi/coll/calls/internal.h"
#include "mpi/comm/hints.h"
#include "mpi/construct/bridge.h"
#include "mpi/construct/create.h"
#include "mpi/construct/sessions.h"
#include "mpi/objects/info.h"
#include "settings/settings.h"

#include <stdlib.h>
#include <string.h>

#define RESOURCE_KEY "mpi_hw_resource_type"
#define SHARED_MEMORY "mpi_shared_memory"

struct wish {
    int colour, key;
};

struct member {
    struct wish wish;
    int rank;
};

struct part {
    int colour;
    int first_member;
    struct group *group; /* held */
};

/* Both arrays are in the order of the colours. */
struct partition {
    int references;
    struct member *members;
    struct part *parts;
    size_t part_count, capacity;
};

/* Both are held for the member. SimGrid sends only `group` on an intracommunicator. */
struct assignment {
    struct group *group, *remote;
};

static int compare(int left, int right)
{
    return (left > right) - (left < right);
}

static int compare_members(const void *left, const void *right)
{
    const struct member *first = left;
    const struct member *second = right;

    if (first->wish.colour != second->wish.colour)
        return compare(first->wish.colour, second->wish.colour);
    if (first->wish.key != second->wish.key)
        return compare(first->wish.key, second->wish.key);
    return compare(first->rank, second->rank);
}

static int compare_parts(const void *left, const void *right)
{
    return compare(((const struct part *)left)->colour, ((const struct part *)right)->colour);
}

static struct partition *partition_create(const struct comm *comm, const struct wish *wishes)
{
    struct partition *partition = allocate(1, sizeof *partition);
    struct member *members = allocate((size_t)comm->size, sizeof *members);
    struct group_builder builder = {0};
    int count = 0;

    for (int rank = 0; rank < comm->size; rank++) {
        if (wishes[rank].colour != MPI_UNDEFINED)
            members[count++] = (struct member){wishes[rank], rank};
    }
    qsort(members, (size_t)count, sizeof *members, compare_members);
    *partition = (struct partition){.references = 1, .members = members};
    for (int i = 0; i < count; i++) {
        group_builder_add(&builder, group_process(comm->group, members[i].rank));
        if (i + 1 < count && members[i + 1].wish.colour == members[i].wish.colour)
            continue;
        struct group *group = group_build(&builder);
        partition->parts = make_room(partition->parts, partition->part_count, &partition->capacity,
                                     sizeof *partition->parts);
        partition->parts[partition->part_count++] =
            (struct part){members[i].wish.colour, i + 1 - group->size, group};
    }
    return partition;
}

static void partition_release(struct partition *partition)
{
    if (!partition || --partition->references > 0)
        return;
    for (size_t i = 0; i < partition->part_count; i++)
        group_release(partition->parts[i].group);
    free(partition->parts);
    free(partition->members);
    free(partition);
}

static struct group *find_counterpart(const struct partition *partition, const struct part *part)
{
    if (!partition || partition->part_count == 0)
        return NULL;

    const struct part *found =
        bsearch(part, partition->parts, partition->part_count, sizeof *part, compare_parts);
    return found ? found->group : NULL;
}

static struct bridge bridge_to_member(const struct comm *comm, int rank)
{
    return (struct bridge){rank_at(group_process(comm->group, rank)),
                           comm->context + CHANNEL_INTERNAL, comm->rank, rank, TAG_SPLIT};
}

static size_t assignment_size(const struct comm *comm)
{
    return comm->is_inter ? sizeof(struct assignment) : sizeof(struct group *);
}

/* Gives each rank's assignment. SimGrid sends each at once; otherwise they are scattered later. */
static struct assignment *assign(struct rank *self, struct comm *comm, const struct wish *wishes)
{
    struct partition *local = partition_create(comm, wishes);
    struct partition *remote = NULL;
    struct assignment *assignments = allocate_zeroed((size_t)comm->size, sizeof *assignments);

    if (comm->is_inter) {
        const struct bridge bridge = bridge_across(comm);
        local->references++;
        bridge_swap(self, &bridge, &local, &remote, sizeof remote);
    }
    for (size_t i = 0; i < local->part_count; i++) {
        const struct part *part = &local->parts[i];
        const struct assignment assignment = {part->group, find_counterpart(remote, part)};

        for (int j = 0; j < part->group->size; j++) {
            int rank = local->members[part->first_member + j].rank;
            const struct bridge bridge = bridge_to_member(comm, rank);

            group_hold(assignment.group);
            if (assignment.remote)
                group_hold(assignment.remote);
            assignments[rank] = assignment;
            if (rank != 0 && settings.follows_simgrid_ports)
                bridge_send(self, &bridge, &assignment, assignment_size(comm));
        }
    }
    partition_release(local);
    partition_release(remote);
    return assignments;
}

struct comm *comm_split(struct rank *self, struct comm *comm, int colour, int key)
{
    const struct wish wish = {colour, key};
    struct wish *wishes = comm->rank == 0 ? allocate((size_t)comm->size, sizeof wish) : NULL;
    struct assignment own = {0};
    struct comm *part = NULL;

    coll_gather_bytes(self, comm, &wish, wishes, sizeof wish, 0);
    struct assignment *assignments = wishes ? assign(self, comm, wishes) : NULL;
    free(wishes);
    if (!settings.follows_simgrid_ports) {
        coll_scatter_bytes(self, comm, assignments, &own, sizeof own, 0);
    } else if (assignments) {
        own = assignments[0];
    } else if (colour != MPI_UNDEFINED) {
        const struct bridge bridge = bridge_to_member(comm, 0);
        bridge_receive(self, &bridge, &own, assignment_size(comm));
    }
    free(assignments);
    if (!own.group)
        return NULL;
    if (own.remote || !comm->is_inter)
        part = comm_form(self, comm, LABEL_COLLECTIVE, own.group, own.remote);
    group_release(own.group);
    if (own.remote)
        group_release(own.remote);
    return part;
}

int mpi_comm_split(struct rank *self, struct comm *comm, int color, int key, MPI_Comm *newcomm)
{
    if (color < 0 && color != MPI_UNDEFINED)
        return FAIL(self, MPI_ERR_ARG, "color is negative (%d)", color);
    *newcomm = comm_publish(comm_split(self, comm, color, key));
    return MPI_SUCCESS;
}

/* The host is the only hardware resource that the platform describes. */
static int colour_of_type(struct rank *self, const struct comm *comm, int split_type,
                          const struct info *info)
{
    int host = (int)self->process.cpu->host;
    const char *resource = info_get(info, RESOURCE_KEY);
    const char *set_name = info_get(info, "mpi_pset_name");

    if (split_type == MPI_UNDEFINED)
        return MPI_UNDEFINED;
    if (split_type == MPI_COMM_TYPE_SHARED || split_type == MPI_COMM_TYPE_HW_UNGUIDED)
        return host;
    if (resource)
        return strcmp(resource, SHARED_MEMORY) == 0 || strcmp(resource, "hwloc://Machine") == 0
                   ? host
                   : MPI_UNDEFINED;
    if (split_type == MPI_COMM_TYPE_HW_GUIDED || !set_name || !comm->session)
        return MPI_UNDEFINED;

    struct group *set = process_set_named(self, set_name);
    if (!set)
        return MPI_UNDEFINED;
    int first_process = group_process(set, 0);
    group_release(set);
    return first_process;
}

int mpi_comm_split_type(struct rank *self, struct comm *comm, int split_type, int key,
                        struct info *info, MPI_Comm *newcomm)
{
    if (split_type != MPI_UNDEFINED &&
        (split_type < MPI_COMM_TYPE_SHARED || split_type > MPI_COMM_TYPE_RESOURCE_GUIDED))
        return FAIL(self, MPI_ERR_ARG, "split_type is %d, which is no MPI_COMM_TYPE_", split_type);

    struct comm *part = comm_split(self, comm, colour_of_type(self, comm, split_type, info), key);
    if (part && split_type == MPI_COMM_TYPE_HW_UNGUIDED) {
        /* An unguided split must give a strict subset, and say what it found. */
        if (part->size == comm->size) {
            comm_release(part);
            part = NULL;
        } else if (info) {
            info_set(info, RESOURCE_KEY, SHARED_MEMORY);
        }
    }
    if (part)
        comm_take_hints(part, info);
    *newcomm = comm_publish(part);
    return MPI_SUCCESS;
}
