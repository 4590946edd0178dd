/* Probes, and the messages that matched probes hand to the program. */
#include "mpi/calls.h"
#include "mpi/core/observers.h"
#include "mpi/p2p/exchange.h"
#include "mpi/p2p/polling.h"
#include "mpi/core/status.h"

/* A probe in progress. Its request is only for the deadlock report. */
struct search {
    struct request request, *awaited;
    struct probe probe;
    struct queue_entry *match;
};

static void describe_search(const struct request *request, struct wait_report *report)
{
    const struct search *search = CONTAINER_OF(request, struct search, request);

    describe_pattern(request_comm(request), &search->probe.pattern, report);
}

static void begin_search(struct search *search, struct rank *self, struct comm *comm,
                         struct envelope pattern)
{
    static const struct request_kind search_kind = {.describe = describe_search};

    request_init(&search->request, &search_kind, self, &comm->scope);
    search->awaited = &search->request;
    search->probe.pattern = pattern;
    self->awaited = &search->awaited;
    self->awaited_count = 1;
}

/* Gives NULL if it found nothing. */
static struct message *end_search(const struct search *search)
{
    search->request.owner->awaited_count = 0;
    return search->match ? CONTAINER_OF(search->match, struct message, entry) : NULL;
}

static bool finds_message(void *subject)
{
    struct search *search = subject;

    search->match = queue_find_message(&search->request.owner->unexpected, &search->probe.pattern);
    return search->match != NULL;
}

struct message *probe_await(struct rank *self, struct comm *comm, struct envelope pattern)
{
    struct search search;

    thread_catch_up(&self->process.thread);
    begin_search(&search, self, comm, pattern);
    self->probe = &search.probe;
    while (!finds_message(&search))
        thread_suspend(&self->process.thread);
    self->probe = NULL;
    return end_search(&search);
}

static struct message *look_for(struct rank *self, struct comm *comm, struct envelope pattern,
                                bool blocks)
{
    struct search search;

    if (blocks) {
        poll_look(self, POLL_IPROBE, NULL, NULL);
        return probe_await(self, comm, pattern);
    }
    begin_search(&search, self, comm, pattern);
    poll_look(self, POLL_IPROBE, finds_message, &search);
    return end_search(&search);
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

    struct message *message = look_for(self, comm, pattern, !flag);
    if (flag)
        *flag = message != NULL;
    if (!message)
        return MPI_SUCCESS;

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
    receive->site = self->call->site;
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
