#define OUT_OF_THE_WAY
#include "mpi/core/observers.h"

#include "base/memory.h"
#include "mpi/core/news.h"
#include "mpi/core/request.h"

#include <assert.h>
#include <errno.h>
#include <string.h>

typedef void any_function(void);

enum {
    MOST_OF_ONE_EVENT = 15,
    EVENTS = sizeof(struct observer) / sizeof(any_function *)
};

static struct observer rows[MOST_OF_ONE_EVENT + 1];
const struct observer *observers;

#define TELL_ALL(event, ...)                                                                       \
    do {                                                                                           \
        if (!rows[0].event)                                                                        \
            break;                                                                                 \
        int programs_errno = errno;                                                                \
        for (const struct observer *row = rows; row->event; row++)                                 \
            row->event(__VA_ARGS__);                                                               \
        errno = programs_errno;                                                                    \
    } while (0)

static any_function *function_of(const struct observer *observer, size_t event)
{
    any_function *function = NULL;

    memcpy(&function, (const char *)observer + event * sizeof function, sizeof function);
    return function;
}

void observers_add(const struct observer *observer)
{
    for (size_t event = 0; event < EVENTS; event++) {
        any_function *function = function_of(observer, event);
        struct observer *row = rows;

        while (function_of(row, event))
            row++;
        assert(!function || row < rows + MOST_OF_ONE_EVENT);
        memcpy((char *)row + event * sizeof function, &function, sizeof function);
    }
    observers = rows;
}

void tell_call_begun(struct rank *rank, const char *name, uintptr_t site)
{
    TELL_ALL(call_begun, rank, name, site);
}

void tell_call_ended(struct rank *rank)
{
    TELL_ALL(call_ended, rank);
}

void tell_rank_ended(struct rank *rank)
{
    TELL_ALL(rank_ended, rank);
}

void tell_clock_read(struct rank *rank, uintptr_t site)
{
    TELL_ALL(clock_read, rank, site);
}

void tell_thread_began(struct rank *rank)
{
    TELL_ALL(thread_began, rank);
}

void tell_thread_ended(struct rank *rank)
{
    TELL_ALL(thread_ended, rank);
}

void tell_thread_wakes(struct rank *rank, const struct rank_thread *other)
{
    TELL_ALL(thread_wakes, rank, other);
}

void tell_thread_waited(struct rank *rank, const char *call, double since, bool is_in_flops)
{
    TELL_ALL(thread_waited, rank, call, since, is_in_flops);
}

void tell_part_added(const struct request *whole, const struct request *part)
{
    TELL_ALL(part_added, whole, part);
}

void tell_send_posted(const struct message *message, double date, int mode, bool is_blocking)
{
    TELL_ALL(send_posted, message, date, mode, is_blocking);
}

void tell_receive_posted(const struct receive *receive, double date)
{
    TELL_ALL(receive_posted, receive, date);
}

void tell_matched(const struct message *message, const struct receive *receive)
{
    TELL_ALL(matched, message, receive);
}

void tell_noticed(const struct message *message)
{
    TELL_ALL(noticed, message);
}

void tell_probed(const struct rank *rank, const struct message *message)
{
    TELL_ALL(probed, rank, message);
}

/* A collective's steps have no kind. */
static bool is_observed(const struct request *request)
{
    return !request || !request->kind || !request->kind->is_unobserved;
}

void tell_request_seen(const struct request *request)
{
    if (is_observed(request))
        TELL_ALL(request_seen, request);
}

void tell_request_completed(const struct request *request)
{
    if (rows[0].request_completed && is_observed(request))
        TELL_ALL(request_completed, request);
}

void tell_requests_awaited(struct rank *rank, struct request *const *requests, int count)
{
    if (rows[0].requests_awaited && (count != 1 || is_observed(requests[0])))
        TELL_ALL(requests_awaited, rank, requests, count);
}

void tell_held(struct rank *rank, double since)
{
    if (engine_now > since)
        TELL_ALL(held, rank, since);
}

void tell_request_restarted(const struct request *request)
{
    TELL_ALL(request_restarted, request);
}

void tell_request_freed(const struct request *request)
{
    TELL_ALL(request_freed, request);
}

void tell_polled(struct rank *rank, int kind, long failures, double seconds)
{
    TELL_ALL(polled, rank, kind, failures, seconds);
}

void tell_collective_planned(const struct planned_collective *planned)
{
    TELL_ALL(collective_planned, planned);
}

void tell_comm_destroyed(const struct comm *comm)
{
    TELL_ALL(comm_destroyed, comm);
}

void tell_pstate_set(struct rank *rank, uint32_t pstate)
{
    TELL_ALL(pstate_set, rank, pstate);
}

void tell_handle_given(const void *handle)
{
    TELL_ALL(handle_given, handle);
}

void tell_handle_settled(const void *handle)
{
    TELL_ALL(handle_settled, handle);
}

void tell_errand_begun(struct rank *rank, const void *errand, int kind)
{
    TELL_ALL(errand_begun, rank, errand, kind);
}

void tell_errand_joined(const void *earlier, const void *later)
{
    TELL_ALL(errand_joined, earlier, later);
}

void tell_errand_awaited(struct rank *rank, const void *errand)
{
    TELL_ALL(errand_awaited, rank, errand);
}

void tell_errand_polled(struct rank *rank, const void *errand)
{
    TELL_ALL(errand_polled, rank, errand);
}

void tell_errand_ended(const void *errand)
{
    TELL_ALL(errand_ended, errand);
}

void tell_looked(struct rank *rank, bool has_found)
{
    TELL_ALL(looked, rank, has_found);
}

void tell_window_accessed(const struct window_access *access)
{
    TELL_ALL(window_accessed, access);
}

void tell_access_completed(const struct win *win, const void *errand)
{
    TELL_ALL(access_completed, win, errand);
}

void tell_window_synchronised(const struct window_news *news)
{
    TELL_ALL(window_synchronised, news);
}

void tell_file_opened(struct rank *rank, const struct file *file)
{
    TELL_ALL(file_opened, rank, file);
}

void tell_file_closed(struct rank *rank, const struct file *file)
{
    TELL_ALL(file_closed, rank, file);
}

void tell_file_accessed(const struct file_access *access)
{
    TELL_ALL(file_accessed, access);
}

void tell_partitioned_started(const struct partitioned_news *news)
{
    TELL_ALL(partitioned_started, news);
}

void tell_partition_used(const struct partitioned_news *news, int partition)
{
    TELL_ALL(partition_used, news, partition);
}

void tell_departed(const struct passage *passage)
{
    TELL_ALL(departed, passage);
}

void tell_arrived(const struct passage *passage)
{
    TELL_ALL(arrived, passage);
}

bool tell_job_ended(void)
{
    bool all_succeeded = true;

    for (const struct observer *row = rows; row->job_ended; row++)
        if (!row->job_ended())
            all_succeeded = false;
    return all_succeeded;
}

void tell_instant_passage(const void *errand, const struct rank *rank, double bytes, double date)
{
    uint32_t host = rank->process.cpu->host;
    const struct passage passage = {errand, rank, rank, host, host, bytes, date, true};

    tell_departed(&passage);
    tell_arrived(&passage);
}

/* It travels in the place of a transfer, which so needs no room for what only observers want. */
struct proxy {
    struct transfer transfer;
    struct transfer *original;
    void (*arrived)(struct transfer *transfer);
    struct passage passage;
};

static void on_proxy_arrival(struct transfer *transfer)
{
    struct proxy *proxy = CONTAINER_OF(transfer, struct proxy, transfer);

    PREFETCH(proxy->original);
    TELL_ALL(arrived, &proxy->passage);
    proxy->arrived(proxy->original);
    pool_give(proxy, sizeof *proxy);
}

void send_observed(struct transfer *transfer, const struct rank *from, const struct rank *to,
                   double bytes, enum copier copier, void (*arrived)(struct transfer *transfer))
{
    struct proxy *proxy = pool_take(sizeof *proxy);

    proxy->original = transfer;
    proxy->arrived = arrived;
    proxy->passage = (struct passage){.transfer = transfer,
                                      .from = from,
                                      .to = to,
                                      .from_host = from->host,
                                      .to_host = to->host,
                                      .bytes = bytes,
                                      .departure = engine_now};
    send_unobserved(&proxy->transfer, from, to, bytes, copier, on_proxy_arrival);
    TELL_ALL(departed, &proxy->passage);
}
