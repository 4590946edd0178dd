/* Collectives, which go through the same selectors and algorithms as a program's. */
#include "base/memory.h"
#include "base/text.h"
#include "compute/burst.h"
#include "mpi/calls/collective.h"
#include "mpi/calls/datatype.h"
#include "mpi/calls/operation.h"
#include "mpi/coll/calls/catalogue.h"
#include "mpi/coll/calls/collective.h"
#include "mpi/coll/calls/internal.h"
#include "mpi/core/observers.h"
#include "mpi/op/op.h"
#include "replay/play/player.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

struct side {
    MPI_Count count, total;
    MPI_Count *counts; /* NULL if they are all `count` */
    int length;
    struct datatype *type;
    MPI_Count *displacements;
    MPI_Datatype *types;
};

struct fields {
    struct side send, recv;
    int root;
    double flops;
};

static int read_root(struct action *action, const struct comm *comm)
{
    if (!action_has_field(action))
        return 0;

    int root = (int)action_integer(action, "a root", comm->is_inter ? TRACE_PROC_NULL : 0,
                                   comm->peer_count - 1);
    return root == TRACE_ROOT ? MPI_ROOT : root < 0 ? MPI_PROC_NULL : root;
}

static void read_side_field(struct action *action, char field, struct side *side)
{
    switch (field) {
    case FIELD_SEND_COUNT:
    case FIELD_RECV_COUNT:
        side->count = action_count(action);
        break;
    case FIELD_SEND_COUNTS:
    case FIELD_RECV_COUNTS:
        side->counts = allocate((size_t)side->length + 1, sizeof *side->counts);
        for (int peer = 0; peer < side->length; peer++)
            side->counts[peer] = action_count(action);
        break;
    case FIELD_SEND_TOTAL:
    case FIELD_RECV_TOTAL:
        action_count(action);
        break;
    default:
        side->type = action_type(action, side->type);
    }
}

static struct fields read_fields(struct player *player, struct action *action,
                                 const struct trace_form *form, const struct comm *comm)
{
    struct datatype *usual =
        strchr(form->fields, FIELD_RECV_TYPE) ? player->usual_type : datatype_named(MPI_BYTE);
    struct fields fields = {
        .send = {.length = trace_list_length(form, comm, true), .type = usual},
        .recv = {.length = trace_list_length(form, comm, false), .type = usual}};

    for (const char *field = form->fields; *field; field++) {
        if (*field == FIELD_ROOT)
            fields.root = read_root(action, comm);
        else if (*field == FIELD_FLOPS)
            fields.flops = action_amount(action, "a number of flops");
        else
            read_side_field(action, *field,
                            trace_field_is_of_send(*field) ? &fields.send : &fields.recv);
    }
    return fields;
}

/* Algorithms cut a buffer between its elements, so a derived type's size is kept. */
static void restore_unit(struct player *player, const struct action *action,
                         enum trace_option option, struct side *side)
{
    static struct map types;
    MPI_Count unit = action->options[option];

    if (unit == 0)
        return;
    action_buffer(action, unit, datatype_of(MPI_BYTE));

    void **slot = map_slot(&types, &unit, sizeof unit);
    if (!*slot) {
        MPI_Datatype handle = MPI_DATATYPE_NULL;
        mpi_type_contiguous(player->self, unit, datatype_of(MPI_BYTE), &handle, true);
        *slot = handle_object(handle, HANDLE_DATATYPE);
        assert(*slot);
        mpi_type_commit(player->self, *slot);
        handle_share(handle);
        OBSERVE(handle_settled(handle));
    }
    side->type = *slot;
    side->count /= unit;
    for (int peer = 0; side->counts && peer < side->length; peer++)
        side->counts[peer] /= unit;
}

/* The blocks lie end to end. */
static struct coll_side lay_out(const struct action *action, enum shape shape, struct side *side)
{
    MPI_Count total = side->count * (shape == EQUAL_BLOCKS ? side->length : 1);

    if (side->counts) {
        side->displacements = allocate((size_t)side->length + 1, sizeof *side->displacements);
        side->types = allocate((size_t)side->length + 1, sizeof(MPI_Datatype));
    }
    for (int peer = 0; side->counts && peer < side->length; peer++) {
        side->displacements[peer] = total;
        side->types[peer] = side->type->handle;
        total += side->counts[peer];
    }
    side->total = total;
    return (struct coll_side){action_buffer(action, total, side->type).address,
                              side->count,
                              side->type->handle,
                              COUNTS_OF(side->counts),
                              COUNTS_OF(side->displacements),
                              side->types};
}

static void free_side(const struct side *side)
{
    free(side->counts);
    free(side->displacements);
    free(side->types);
}

/* Folded memory is never reduced, so this does not run. */
static void leave_as_is(void)
{
}

static MPI_Op users_operation(struct player *player, bool is_ordered)
{
    static MPI_Op made[2];

    if (!made[is_ordered]) {
        mpi_op_create(player->self, leave_as_is, !is_ordered, &made[is_ordered], false);
        handle_share(made[is_ordered]);
        OBSERVE(handle_settled(made[is_ordered]));
    }
    return made[is_ordered];
}

/* Selectors ask whether it is predefined, but not which one it is. */
static MPI_Op operation(struct player *player, const struct action *action,
                        const struct datatype *type)
{
    static const struct {
        enum operation operation;
        MPI_Op handle;
    } choices[] = {
        {OP_SUM, MPI_SUM}, {OP_BOR, MPI_BOR}, {OP_LOR, MPI_LOR}, {OP_MAXLOC, MPI_MAXLOC}};
    bool is_ordered = action->options[OPTION_ORDERED];
    bool is_users = is_ordered || action->options[OPTION_USER_OP];

    for (size_t i = 0; !is_users && i < LENGTH_OF(choices); i++) {
        if (kernel_for(choices[i].operation, type->base))
            return choices[i].handle;
    }
    return users_operation(player, is_ordered);
}

static struct coll_arguments arguments_of(struct player *player, const struct action *action,
                                          const struct collective *collective,
                                          struct fields *fields)
{
    struct coll_arguments arguments = {.root = fields->root,
                                       .was_in_place = action->options[OPTION_IN_PLACE]};

    restore_unit(player, action, OPTION_SEND_UNIT, &fields->send);
    restore_unit(player, action, OPTION_RECV_UNIT, &fields->recv);
    arguments.send = lay_out(action, collective->send, &fields->send);
    arguments.recv = lay_out(action, collective->recv, &fields->recv);
    if (collective->effect == REDUCES) {
        arguments.send.address =
            action_buffer(action, fields->recv.total, fields->recv.type).address;
        arguments.op = operation(player, action, fields->recv.type);
    }
    return arguments;
}

bool play_collective(struct player *player, struct action *action)
{
    const char *partial = text_after(action->name, TRACE_PARTIAL);
    const char *name = partial ? partial : action->name;
    enum coll_mode mode = *name != 'i'                         ? COLL_BLOCKING
                          : action->options[OPTION_PERSISTENT] ? COLL_PERSISTENT
                                                               : COLL_NONBLOCKING;
    const struct trace_form *form = trace_form_named(name + (mode != COLL_BLOCKING));

    if (!form)
        return false;

    struct comm *comm = comms_find(player, action);
    if (form->collective->direction == AMONG_NEIGHBOURS && !comm->topology)
        source_refuse(action->rank, "the communicator has no neighbours");

    struct fields fields = read_fields(player, action, form, comm);
    MPI_Request handle = MPI_REQUEST_NULL;
    player_enter(player, action,
                 mode == COLL_BLOCKING ? form->blocking_call : form->nonblocking_call);

    struct coll_arguments arguments = arguments_of(player, action, form->collective, &fields);
    const struct collective *collective = form->collective;
    if (collective == &coll_reduce_scatter && action->options[OPTION_BLOCK] && fields.recv.counts) {
        collective = &coll_reduce_scatter_block;
        arguments.recv.count = fields.recv.counts[0];
    }

    int error = coll_call(player->self, comm, collective, &arguments, mode, &handle);
    free_side(&fields.send);
    free_side(&fields.recv);
    /* SimGrid replays counts that disagree, with the sender's. */
    if (error && error != MPI_ERR_TRUNCATE)
        source_refuse(action->rank, "%s cannot be called on this communicator",
                      form->blocking_call);
    if (mode != COLL_BLOCKING)
        requests_add(player, action, handle_object(handle, HANDLE_REQUEST), handle, COLLECTIVE_KEY);
    if (fields.flops > 0)
        burst_charge(&player->self->process, fields.flops);
    return true;
}

void play_internal(struct player *player, struct action *action)
{
    struct rank *self = player->self;
    struct comm *comm = comms_find(player, action);
    long long kind = action_integer(action, "a kind", 0, INTERNAL_COLLECTIVES - 1);
    size_t size = (size_t)action_count(action);
    int root = (int)action_integer(action, "a root", 0, comm->size - 1);
    void *data = action_buffer(action, (MPI_Count)size * comm->size, datatype_of(MPI_BYTE)).address;
    MPI_Count value = 0;

    player_enter(player, action, "(making a communicator)");
    if (kind == INTERNAL_CONTEXT && action->has_option[OPTION_ID])
        requests_add(player, action, coll_agree_on_context_start(self, comm), NULL, COLLECTIVE_KEY);
    else if (kind == INTERNAL_CONTEXT)
        coll_agree_on_context(self, comm);
    else if (kind == INTERNAL_BCAST && action->has_option[OPTION_ID])
        requests_add(player, action, coll_bcast_start(self, comm, data, size, root), NULL,
                     COLLECTIVE_KEY);
    else if (kind == INTERNAL_BCAST)
        coll_bcast_bytes(self, comm, data, size, root);
    else if (kind == INTERNAL_GATHER)
        coll_gather_bytes(self, comm, data, data, size, root);
    else if (kind == INTERNAL_SCATTER)
        coll_scatter_bytes(self, comm, data, data, size, root);
    else if (kind == INTERNAL_MAXIMUM)
        coll_agree_on_max(self, comm, &value);
    else
        coll_synchronize(self, comm);
}
