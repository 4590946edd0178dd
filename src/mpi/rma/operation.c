/*
 * A get is one transfer from the target, as in SimGrid. All else is a transfer to the target, and
 * a reply if it fetches data, or if the origin has no other way to learn that it is complete.
 */
#include "mpi/rma/operation.h"

#include "base/memory.h"
#include "compute/polling/look.h"
#include "mpi/core/inspector.h"
#include "mpi/core/news.h"
#include "mpi/core/request.h"
#include "mpi/rma/courier.h"
#include "mpi/work/prices.h"
#include "mpi/work/work.h"
#include "settings/settings.h"

enum {
    LARGEST_COMPARAND = 16
};

/* A buffer that the operation lacks has no type. */
struct rma_operation {
    struct courier courier; /* first, so that the two are one errand */
    struct list in_held, in_ordered;
    struct win *origin;
    struct target *target;
    struct request *request;
    const struct op *op;
    struct buffer operand, result, memory;
    double date;
    double target_work, origin_work; /* seconds, once the data has reached each */
    bool owns_operand, uses_origin, is_acknowledged, has_arrived, compares;
    char comparand[LARGEST_COMPARAND];
};

static struct buffer hold_buffer(const struct buffer *buffer)
{
    if (!buffer)
        return (struct buffer){0};
    datatype_hold(buffer->type);
    return *buffer;
}

static void release_buffer(const struct buffer *buffer)
{
    if (buffer->type)
        datatype_release(buffer->type);
}

static size_t size_of_array(const struct buffer *array)
{
    return (size_t)(array->count * array->type->extent);
}

static struct win *target_member(const struct rma_operation *operation)
{
    return win_member(operation->origin, operation->target->rank);
}

static struct rank *owner_of_memory(const struct rma_operation *operation)
{
    return target_member(operation)->owner;
}

static bool memory_matches(const struct rma_operation *operation)
{
    struct rank *owner = owner_of_memory(operation);
    const struct buffer *memory = &operation->memory;

    return memcmp(buffer_locate(owner, memory), operation->comparand, (size_t)memory->type->size) ==
           0;
}

static double price_of_accumulating(const struct rma_operation *operation, MPI_Count bytes)
{
    const struct rank *target = owner_of_memory(operation);

    if (!settings.charges_inner_work || bytes == 0)
        return 0;
    if (operation->op->operation == OP_REPLACE)
        return price_of_staging(target, operation->memory.type, bytes);
    return price_of_reduction(target, operation->memory.type, bytes);
}

static void count_write(const struct rma_operation *operation)
{
    struct win *member = target_member(operation);

    member->spin.writes++;
    member->spin.last_write = engine_now;
    if (member->spin.missing_writes > 0)
        win_count_down(member, &member->spin.missing_writes, operation);
}

static void update(struct rma_operation *operation)
{
    struct rank *from = operation->origin->owner;
    struct rank *to = owner_of_memory(operation);
    const struct buffer *operand = &operation->operand;
    MPI_Count bytes = buffer_bytes(operand);

    count_write(operation);
    if (operation->compares && !memory_matches(operation))
        return;
    look_disturb(&to->process);
    OBSERVE(errand_joined(operation, &target_member(operation)->spin));
    if (!operation->op) {
        const struct win *member = win_member(operation->origin, operation->target->rank);

        INSPECT(updating(member, &operation->memory, false));
        operation->target_work += work_deliver(to, &operation->memory, from, operand, bytes);
        INSPECT(updating(member, &operation->memory, true));
    } else {
        op_accumulate(to, &operation->memory, operation->op, from, operand, bytes);
        operation->target_work += price_of_accumulating(operation, bytes);
    }
}

static MPI_Count bytes_fetched(const struct rma_operation *operation)
{
    return operation->result.type ? buffer_bytes(&operation->memory) : 0;
}

static void take_effect(struct rma_operation *operation)
{
    MPI_Count fetched = bytes_fetched(operation);

    if (fetched > 0) {
        if (spin_note_fetch(&operation->origin->spin, owner_of_memory(operation),
                            &operation->memory))
            OBSERVE(errand_joined(&target_member(operation)->spin, operation));
        INSPECT(filling(operation->origin->owner, &operation->result, false));
        buffer_copy(operation->origin->owner, &operation->result, owner_of_memory(operation),
                    &operation->memory, fetched);
        INSPECT(filling(operation->origin->owner, &operation->result, true));
    }
    if (operation->operand.type)
        update(operation);
}

static void complete_at_origin(struct rma_operation *operation)
{
    struct win *win = operation->origin;

    if (!operation->uses_origin)
        return;
    operation->uses_origin = false;
    win_count_down(win, &operation->target->backlog.at_origin, operation);
    win_count_down(win, &win->backlog.at_origin, operation);
    if (!operation->request)
        return;
    OBSERVE(errand_joined(operation, operation->request));
    request_complete(operation->request);
}

static void complete(struct courier *courier)
{
    struct rma_operation *operation = CONTAINER_OF(courier, struct rma_operation, courier);
    struct win *win = operation->origin;

    complete_at_origin(operation);
    win_count_down(win, &operation->target->backlog.at_target, operation);
    win_count_down(win, &win->backlog.at_target, operation);
    OBSERVE(access_completed(win, operation));
    OBSERVE(errand_ended(operation));
    target_close(win, operation->target);

    if (operation->owns_operand)
        pool_give(operation->operand.address, size_of_array(&operation->operand));
    else
        release_buffer(&operation->operand);
    release_buffer(&operation->result);
    release_buffer(&operation->memory);
    pool_give(operation, sizeof *operation);
}

static struct rma_operation *operation_of(struct courier *courier)
{
    return CONTAINER_OF(courier, struct rma_operation, courier);
}

/* The member that the courier has reached does some work before it goes on. */
static void work_then(struct courier *courier, double seconds, void (*then)(struct courier *))
{
    if (seconds > 0)
        courier_await_work(courier, courier->to, buffer_bytes(&operation_of(courier)->memory),
                           seconds, then);
    else
        then(courier);
}

static double packing_of_fetch(const struct rma_operation *operation, struct rank *owner,
                               const struct buffer *side)
{
    if (!operation->result.type || side->type->is_dense)
        return 0;
    return work_of_packing(owner, side, bytes_fetched(operation));
}

static void on_fetched(struct courier *courier)
{
    work_then(courier, operation_of(courier)->origin_work, complete);
}

static void on_get_arrival(struct courier *courier)
{
    take_effect(operation_of(courier));
    on_fetched(courier);
}

static void on_served(struct courier *courier)
{
    struct rma_operation *operation = operation_of(courier);

    if (!operation->result.type)
        complete_at_origin(operation);
    if (operation->result.type || operation->is_acknowledged)
        courier_reply(courier, bytes_fetched(operation), on_fetched);
    else
        complete(courier);
}

static void serve(struct rma_operation *operation)
{
    operation->target_work =
        packing_of_fetch(operation, owner_of_memory(operation), &operation->memory);
    take_effect(operation);
    work_then(&operation->courier, operation->target_work, on_served);
}

static void on_put_arrival(struct courier *courier)
{
    serve(operation_of(courier));
}

/* A short accumulation can overtake a long one on the network, and then waits for it. */
static void on_accumulation_arrival(struct courier *courier)
{
    struct rma_operation *operation = operation_of(courier);
    struct list *ordered = &operation->target->ordered;
    bool is_last = false;

    operation->has_arrived = true;
    OBSERVE(errand_joined(operation, ordered));
    while (!is_last) {
        struct rma_operation *first = CONTAINER_OF(ordered->next, struct rma_operation, in_ordered);
        if (!first->has_arrived)
            return;
        list_remove(&first->in_ordered);
        is_last = list_is_empty(ordered); /* serving the last may destroy the target */
        OBSERVE(errand_joined(ordered, first));
        serve(first);
    }
}

/* A small operand is copied, like a detached send's, so the origin can reuse its buffer at once. */
static void take_operand(struct rma_operation *operation, const struct buffer *origin)
{
    struct rank *self = operation->origin->owner;
    MPI_Count bytes = buffer_bytes(origin);
    bool is_small = (double)bytes < settings.detached_threshold;

    operation->courier.bytes = operation->compares ? 2 * bytes : bytes;
    operation->uses_origin |= !is_small;
    operation->owns_operand = bytes > 0 && is_small && !buffer_is_folded(origin);
    if (!operation->owns_operand) {
        operation->operand = hold_buffer(origin);
        return;
    }

    struct datatype *type = operation->op ? origin->type->base : datatype_named(MPI_BYTE);
    operation->operand = (struct buffer){.count = bytes / type->size, .type = type};
    operation->operand.address = pool_take(size_of_array(&operation->operand));
    buffer_copy(NULL, &operation->operand, self, origin, bytes);
}

static void destroy_request(struct request *request)
{
    OBSERVE(errand_ended(request));
    pool_give(request, sizeof *request);
}

static MPI_Request make_request(struct rma_operation *operation)
{
    static const struct request_kind kind = {.cancel = request_refuse_cancel,
                                             .destroy = destroy_request};
    struct rank *self = operation->origin->owner;

    if (!operation->uses_origin)
        return request_due_at(self, operation->date, 0);
    operation->request = pool_take(sizeof *operation->request);
    request_init(operation->request, &kind, self, NULL);
    return request_publish(operation->request);
}

static struct courier first_leg(struct win *win, const struct access *access)
{
    struct win *member = win_member(win, access->target_rank);

    if (access->op)
        return (struct courier){.from = win, .to = member, .arrived = on_accumulation_arrival};
    if (access->origin)
        return (struct courier){.from = win, .to = member, .arrived = on_put_arrival};
    return (struct courier){.from = member,
                            .to = win,
                            .bytes = buffer_bytes(&access->target),
                            .is_asked_for = true,
                            .arrived = on_get_arrival};
}

static void on_get_packed(struct courier *courier)
{
    courier->arrived = on_get_arrival;
    courier_send(courier, engine_now);
}

static void on_get_due(struct courier *courier)
{
    struct rma_operation *operation = operation_of(courier);
    struct rank *target = owner_of_memory(operation);
    double packing = packing_of_fetch(operation, target, &operation->memory);

    courier_await_work(courier, courier->from, buffer_bytes(&operation->memory), packing,
                       on_get_packed);
}

static void depart(struct rma_operation *operation)
{
    const struct buffer *memory = &operation->memory;
    bool is_get = operation->courier.arrived == on_get_arrival;

    if (operation->target->is_in_access_group)
        OBSERVE(errand_joined(&operation->target->posts, operation));
    if (is_get && settings.charges_inner_work && !is_contiguous(memory->type, buffer_bytes(memory)))
        courier_hold(&operation->courier, operation->date, on_get_due);
    else
        courier_send(&operation->courier, operation->date);
}

/* No network carries what a member moves within its own window, so that is a copy. */
static struct work work_in_call(const struct win *win, const struct access *access)
{
    const struct buffer *own = access->origin ? access->origin : access->result;
    MPI_Count bytes = buffer_bytes(access->origin ? access->origin : &access->target);
    bool is_copy = access->target_rank == win_rank(win) && !access->op && bytes > 0 &&
                   is_contiguous(own->type, bytes) && is_contiguous(access->target.type, bytes);

    if (is_copy)
        return (struct work){.seconds = price_of_copy(win->owner, bytes)};
    return work_untraced(access->origin ? work_of_packing(win->owner, own, bytes) : 0);
}

static void count_in(struct backlog *backlog, const struct rma_operation *operation)
{
    backlog->at_origin += operation->uses_origin;
    backlog->at_target++;
}

static enum access_kind kind_of(const struct access *access)
{
    if (access->compare)
        return ACCESS_COMPARE_AND_SWAP;
    if (access->op)
        return access->result ? ACCESS_FETCH_AND_ACCUMULATE : ACCESS_ACCUMULATE;
    return access->origin ? ACCESS_PUT : ACCESS_GET;
}

static COLD void announce(const struct rma_operation *operation, const struct access *access)
{
    const struct datatype *base = access->target.type->base;
    MPI_Count bytes =
        buffer_bytes(access->origin && !access->result ? access->origin : &access->target);

    if (!access->op || !base)
        base = datatype_named(MPI_BYTE);
    tell_errand_begun(operation->origin->owner, operation, ERRAND_ACCESS);
    tell_window_accessed(
        &(struct window_access){.errand = operation,
                                .win = operation->origin,
                                .kind = kind_of(access),
                                .target = access->target_rank,
                                .bytes_sent = access->origin ? operation->courier.bytes : 0,
                                .bytes_fetched = bytes_fetched(operation),
                                .request = operation->request,
                                .base = base,
                                .elements = bytes / base->size,
                                .replaces = access->op && access->op->handle == MPI_REPLACE});
}

void operation_start(struct win *win, const struct access *access, MPI_Request *request)
{
    if (settings.charges_inner_work)
        work_charge_on(win->owner, buffer_bytes(&access->target), work_in_call(win, access));

    struct rma_operation *operation = pool_take(sizeof *operation);
    struct target *target = target_open(win, access->target_rank);

    *operation = (struct rma_operation){.courier = first_leg(win, access),
                                        .origin = win,
                                        .target = target,
                                        .op = access->op,
                                        .result = hold_buffer(access->result),
                                        .memory = hold_buffer(&access->target),
                                        .date = win->owner->process.thread.clock,
                                        .uses_origin = access->result != NULL,
                                        .is_acknowledged = win->locks_all || target->lock_type,
                                        .compares = access->compare != NULL};
    operation->origin_work = packing_of_fetch(operation, win->owner, &operation->result);
    if (access->compare)
        memcpy(operation->comparand, access->compare, (size_t)access->target.type->size);
    if (access->origin)
        take_operand(operation, access->origin);
    if (request)
        *request = make_request(operation);
    count_in(&win->backlog, operation);
    count_in(&target->backlog, operation);
    if (UNLIKELY(observers))
        announce(operation, access);

    if (access->op)
        list_append(&target->ordered, &operation->in_ordered);
    if (target->is_in_access_group && target->posts == 0)
        list_append(&target->held, &operation->in_held);
    else
        depart(operation);
}

void operations_release_held(struct target *target)
{
    LIST_EACH (node, &target->held)
        depart(CONTAINER_OF(node, struct rma_operation, in_held));
    list_init(&target->held);
}
