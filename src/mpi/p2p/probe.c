/* Probes, and the messages that matched probes hand to the program. */
#include "compute/polling/look.h"
#include "model/node/attention.h"
#include "mpi/calls/point_to_point.h"
#include "mpi/calls/request.h"
#include "mpi/core/inspector.h"
#include "mpi/core/observers.h"
#include "mpi/core/status.h"
#include "mpi/core/wait.h"
#include "mpi/p2p/exchange.h"
#include "mpi/p2p/polling.h"

static void describe_probe(const struct request *request, struct wait_report *report)
{
    describe_pattern(request_comm(request), &CONTAINER_OF(request, struct probe, request)->pattern,
                     report);
}

static void init_probe(struct probe *probe, struct rank *self, struct comm *comm,
                       struct envelope pattern)
{
    static const struct request_kind kind = {.describe = describe_probe, .is_unobserved = true};

    request_init(&probe->request, &kind, self, &comm->scope);
    probe->pattern = pattern;
}

static bool search(struct probe *probe, bool will_wait)
{
    INSPECT(searching(probe->request.owner, &probe->pattern, will_wait));

    struct queue_entry *match =
        queue_find_message(&probe->request.owner->unexpected, &probe->pattern);

    probe->found = match ? CONTAINER_OF(match, struct message, entry) : NULL;
    return match != NULL;
}

/* A probe that does not wait. */
struct glimpse {
    struct probe probe;
    uint32_t look; /* its number, on a modelled node */
};

/* MPICH and Open MPI search their queue first, and only then take in what has come. */
static bool has_been_taken_in(const struct message *message, uint32_t look)
{
    const struct core *core = core_at(message->to->process.index);

    return core->spec->progress < PROGRESS_BY_CORE || message->from == message->to ||
           core_is_attentive(core) || core_look_is_before(core, message->entry.look, look);
}

static bool finds_message(void *subject)
{
    struct glimpse *glimpse = subject;
    struct probe *probe = &glimpse->probe;

    if (search(probe, false) && UNLIKELY(nodes_are_modelled) &&
        !has_been_taken_in(probe->found, glimpse->look)) {
        probe->found = NULL;
        /* The next turn of a loop finds it. */
        look_disturb(&probe->request.owner->process);
    }
    return probe->found != NULL;
}

int probe_await(struct rank *self, struct comm *comm, struct envelope pattern,
                struct message **message)
{
    struct probe probe;

    thread_catch_up(&self->process.thread);
    init_probe(&probe, self, comm, pattern);
    /* A receive that was posted earlier, or a cancellation, may take the message that woke it. */
    while (!search(&probe, true)) {
        probe_post(&probe);
        int error = request_run(&probe.request, MPI_STATUS_IGNORE);
        if (error)
            return error;
        init_probe(&probe, self, comm, pattern);
    }
    *message = probe.found;
    return MPI_SUCCESS;
}

static struct message *look_for(struct rank *self, struct comm *comm, struct envelope pattern)
{
    struct glimpse glimpse;
    struct request *watched = &glimpse.probe.request;

    init_probe(&glimpse.probe, self, comm, pattern);
    glimpse.look = UNLIKELY(nodes_are_modelled) ? core_next_look(core_at(self->process.index)) : 0;
    requests_watch(self, &watched, 1);
    poll_look(self, POLL_IPROBE, finds_message, &glimpse);
    requests_watch(self, NULL, 0);
    return glimpse.probe.found;
}

static MPI_Message claim(struct message *message, struct comm *comm)
{
    message_claim(message);
    message->claimed_on = comm_hold(comm);
    return handle_create(HANDLE_MESSAGE, message);
}

/* Blocks if `flag` is NULL. Claims the message unless `handle` is NULL. */
static int probe(struct rank *self, int source, int tag, struct comm *comm, int *flag,
                 MPI_Message *handle, MPI_Status *status)
{
    struct envelope pattern = {comm->context, source, tag};

    if (source == MPI_PROC_NULL) {
        status_fill(status, MPI_PROC_NULL, MPI_ANY_TAG, 0);
        if (flag)
            *flag = true;
        if (handle)
            *handle = MPI_MESSAGE_NO_PROC;
        return MPI_SUCCESS;
    }

    struct message *message = NULL;
    int error = MPI_SUCCESS;
    if (flag) {
        message = look_for(self, comm, pattern);
        *flag = message != NULL;
    } else {
        poll_look(self, POLL_IPROBE, NULL, NULL);
        error = probe_await(self, comm, pattern, &message);
    }
    if (!message)
        return error;

    const struct envelope *envelope = &message->entry.envelope;
    OBSERVE(probed(self, message));
    status_fill(status, envelope->source, envelope->tag, message->bytes);
    if (handle)
        *handle = claim(message, comm);
    return MPI_SUCCESS;
}

int mpi_probe(struct rank *self, int source, int tag, struct comm *comm, MPI_Status *status)
{
    return probe(self, source, tag, comm, NULL, NULL, status);
}

int mpi_iprobe(struct rank *self, int source, int tag, struct comm *comm, int *flag,
               MPI_Status *status)
{
    return probe(self, source, tag, comm, flag, NULL, status);
}

int mpi_mprobe(struct rank *self, int source, int tag, struct comm *comm, MPI_Message *message,
               MPI_Status *status)
{
    return probe(self, source, tag, comm, NULL, message, status);
}

int mpi_improbe(struct rank *self, int source, int tag, struct comm *comm, int *flag,
                MPI_Message *message, MPI_Status *status)
{
    *message = MPI_MESSAGE_NULL;
    return probe(self, source, tag, comm, flag, message, status);
}

/* MPI_MESSAGE_NO_PROC gives NULL. */
static int check_message(struct rank *self, const char *name, MPI_Message handle,
                         struct message **message)
{
    *message = handle_object(handle, HANDLE_MESSAGE);
    if (*message)
        error_offer_scope(self, &(*message)->claimed_on->scope);
    else if (handle != MPI_MESSAGE_NO_PROC)
        return FAIL_HANDLE(self, MPI_ERR_REQUEST, name, handle, "message");
    return MPI_SUCCESS;
}

int mpi_imrecv(struct rank *self, const struct buffer *buf, MPI_Message *message,
               MPI_Request *request)
{
    struct message *claimed = NULL;
    int error = check_message(self, "message", *message, &claimed);

    if (error)
        return error;
    if (!claimed) {
        *request = request_due_at(self, engine_now, 0);
        ((struct request *)handle_object(*request, HANDLE_REQUEST))->source = MPI_PROC_NULL;
        *message = MPI_MESSAGE_NULL;
        return MPI_SUCCESS;
    }

    struct envelope envelope = claimed->entry.envelope;
    struct receive *receive =
        receive_create(self, claimed->claimed_on, buf, envelope.source, envelope.tag);
    comm_release(claimed->claimed_on);
    handle_destroy(*message);
    *message = MPI_MESSAGE_NULL;
    thread_catch_up(&self->process.thread);
    receive->site = self->caller->call->site;
    OBSERVE(receive_posted(receive, engine_now));
    receive_accept(receive, claimed);
    *request = request_publish(&receive->request);
    return MPI_SUCCESS;
}

int mpi_mrecv(struct rank *self, const struct buffer *buf, MPI_Message *message, MPI_Status *status)
{
    MPI_Request request = MPI_REQUEST_NULL;
    int error = mpi_imrecv(self, buf, message, &request);

    return error ? error : mpi_wait(self, &request, status);
}
