#include "observe/journal/scribe.h"

#include "base/memory.h"
#include "base/system/real_cores.h"
#include "compute/polling/look.h"
#include "mpi/comm/comm.h"
#include "mpi/core/job.h"
#include "mpi/p2p/transfer.h"
#include "observe/functions/burst_samples.h"
#include "observe/functions/witness.h"
#include "observe/journal/chains.h"
#include "observe/journal/entries.h"
#include "observe/journal/routes.h"
#include "process/image/addresses.h"
#include "process/life.h"
#include "settings/settings.h"

#include <stdlib.h>
#include <sys/param.h>
#include <sys/single_threaded.h>

static struct ON_OWN_LINES {
    bool *is_introduced; /* by rank */
    size_t capacity;
    bool have_threads;
} ranks;

static COLD void introduce(const struct rank *rank)
{
    const struct process *process = &rank->process;
    const struct process *parent = rank->job->spawner ? &rank->job->spawner->process : NULL;

    ranks.is_introduced = make_zeroed_room(ranks.is_introduced, (size_t)process->index,
                                           &ranks.capacity, sizeof(bool));
    ranks.is_introduced[process->index] = true;
    DEFER(ranks_add, {.rank = process->index,
                      .parent = parent ? parent->index : -1,
                      .date = parent ? MIN(parent->thread.clock, process->thread.clock) : 0,
                      .job = rank->job,
                      .rank_count = process_count()});
}

/* For the events that can be a rank's first. */
static ALWAYS_INLINE void meet(const struct rank *rank)
{
    size_t index = (size_t)rank->process.index;

    if (UNLIKELY(index >= ranks.capacity || !ranks.is_introduced[index]))
        introduce(rank);
}

static ALWAYS_INLINE void tell_samples(const struct rank *rank)
{
    struct burst_sample sample;

    while (UNLIKELY(burst_samples_take((size_t)rank->process.index, &sample)))
        DEFER(ranks_add_sample, {caller_of(rank), sample.address, sample.count});
}

static bool is_witness(const struct rank *rank)
{
    return rank->process.index == witness && rank->caller == &rank->main_thread;
}

static void on_call(struct rank *rank, const char *name, uintptr_t site)
{
    const struct process *process = &rank->process;
    struct call_chain *chain = call_chain_here(name, site);
    bool works = process->looking && look_record(process).works;

    meet(rank);
    DEFER(ranks_begin_call, {progress_of(rank), chain, works});
    tell_samples(rank);
    if (is_witness(rank))
        witness_begin_call(chain, name, process->thread.clock);
}

static void on_call_end(struct rank *rank)
{
    DEFER(ranks_end_call, progress_of(rank));
    if (is_witness(rank))
        witness_end_call(rank->process.thread.clock);
}

static void on_rank_end(struct rank *rank)
{
    meet(rank);
    DEFER(ranks_end_thread, progress_of(rank));
    tell_samples(rank);
}

static void on_held(struct rank *rank, double since)
{
    DEFER(ranks_hold, {caller_of(rank), since, engine_now});
}

static void on_look(struct rank *rank, bool has_found)
{
    DEFER(ranks_end_poll, {caller_of(rank), has_found});
}

static void on_requests_awaited(struct rank *rank, struct request *const *requests, int count)
{
    (void)rank;
    for (int i = 0; i < count; i++)
        if (requests[i] && requests[i]->state == REQUEST_COMPLETE)
            DEFER(messages_see_awaited, {caller_of(requests[i]->owner), requests[i]});
}

static void on_thread(struct rank *rank)
{
    if (!ranks.have_threads)
        observers_add(&(struct observer){.requests_awaited = on_requests_awaited});
    ranks.have_threads = true;
    meet(rank);
    DEFER(threads_begin, progress_of(rank));
}

static void on_thread_end(struct rank *rank)
{
    DEFER(threads_end, progress_of(rank));
}

static void on_wake(struct rank *rank, const struct rank_thread *other)
{
    meet(rank);
    DEFER(threads_wake, {caller_of(rank), other->number});
}

static void on_wait(struct rank *rank, const char *call, double since, bool is_in_flops)
{
    (void)call, (void)is_in_flops;
    meet(rank);
    DEFER(threads_end_pause, {progress_of(rank), since});
}

static struct caller owner_at(const struct request *request, double date)
{
    struct caller owner = caller_of(request->owner);

    owner.clock = date;
    return owner;
}

static void on_part_added(const struct request *whole, const struct request *part)
{
    DEFER(messages_add_part, {caller_of(whole->owner), whole, part});
}

static void on_send_posted(const struct message *message, double date, int mode, bool is_blocking)
{
    const struct request *request = &message->send->request;

    (void)mode, (void)is_blocking;
    routes_expect(message->from->host, message->to->host);
    DEFER(messages_post_send,
          {.caller = owner_at(request, date),
           .request = request,
           .transfer = &message->transfer,
           .bytes = message->bytes,
           .to = message->to->process.index,
           .tag = message->entry.envelope.tag,
           .is_internal = message->entry.envelope.context % CHANNELS != CHANNEL_USER,
           .is_eager = message->is_eager,
           .holds_sender = message->holds_sender});
}

static void on_receive_posted(const struct receive *receive, double date)
{
    DEFER(messages_post_receive, {owner_at(&receive->request, date), &receive->request});
}

static void on_matched(const struct message *message, const struct receive *receive)
{
    DEFER(messages_match, {&message->transfer, &receive->request});
}

static void on_noticed(const struct message *message)
{
    DEFER(messages_notice, {&message->transfer, engine_now});
}

static void on_probed(const struct rank *rank, const struct message *message)
{
    DEFER(messages_probe, {caller_of(rank), &message->transfer});
}

static void on_request_seen(const struct request *request)
{
    const struct rank *owner = request->owner;

    if (UNLIKELY(ranks.have_threads) && process_running() != &owner->process)
        DEFER(messages_see_from_afar, {caller_of(owner), request});
    else
        DEFER(messages_see, {caller_of(owner), request});
}

static void on_departed(const struct passage *passage)
{
    uint32_t route = routes_tell(passage);

    DEFER(messages_depart, {passage->transfer, passage->departure, passage->bytes,
                            passage->from->process.index, passage->to->process.index, route});
}

static void on_arrived(const struct passage *passage)
{
    DEFER(messages_arrive,
          {passage->transfer, passage->is_instant ? passage->departure : engine_now});
}

static void on_errand(struct rank *rank, const void *errand, int kind)
{
    DEFER(errands_begin, {caller_of(rank), errand, kind});
}

static void on_errand_joined(const void *earlier, const void *later)
{
    DEFER(errands_join, {earlier, later, engine_now});
}

static void on_errand_awaited(struct rank *rank, const void *errand)
{
    DEFER(errands_await, {caller_of(rank), errand});
}

static void on_errand_polled(struct rank *rank, const void *errand)
{
    DEFER(errands_poll, {caller_of(rank), errand});
}

static void on_errand_end(const void *errand)
{
    DEFER(errands_end, {errand});
}

static void on_file_access(const struct file_access *access)
{
    DEFER(errands_use_file,
          {caller_of(access->request->owner), (double)access->bytes_moved, access->is_write});
}

static bool deserves_thread(void)
{
    /* With a first thread, malloc() would begin to take locks inside measured bursts. */
    if (settings.simulate_computation && __libc_single_threaded)
        return false;
    /* A program's own allocator is swapped with its globals. A thread's heap takes 64 MiB. */
    if (objects_keep_private((const void *)malloc) || address_space_limit() != SIZE_MAX)
        return false;
    return (settings.worker_count > 0 ? settings.worker_count : real_core_count()) > 1;
}

static enum relay_pace choose_pace(void)
{
    /* A trace has observers of its own, which must keep in step with the analysis. */
    if (settings.tracing)
        return RELAY_AT_ONCE;
    return deserves_thread() ? RELAY_ON_THREAD : RELAY_BY_PAGES;
}

void scribe_start(void)
{
    static const struct observer observer = {.call_begun = on_call,
                                             .call_ended = on_call_end,
                                             .rank_ended = on_rank_end,
                                             .held = on_held,
                                             .looked = on_look,
                                             .thread_began = on_thread,
                                             .thread_ended = on_thread_end,
                                             .thread_wakes = on_wake,
                                             .thread_waited = on_wait,
                                             .part_added = on_part_added,
                                             .send_posted = on_send_posted,
                                             .receive_posted = on_receive_posted,
                                             .matched = on_matched,
                                             .noticed = on_noticed,
                                             .probed = on_probed,
                                             .request_seen = on_request_seen,
                                             .departed = on_departed,
                                             .arrived = on_arrived,
                                             .errand_begun = on_errand,
                                             .errand_joined = on_errand_joined,
                                             .errand_awaited = on_errand_awaited,
                                             .errand_polled = on_errand_polled,
                                             .errand_ended = on_errand_end,
                                             .file_accessed = on_file_access};

    chains_start();
    routes_start();
    relay_start(entries_read, choose_pace());
    observers_add(&observer);
}

bool scribe_has_met_a_rank(void)
{
    return ranks.capacity > 0;
}

void scribe_finish(void)
{
    for (int rank = 0; rank < (int)process_count(); rank++)
        meet(rank_at(rank));
    relay_finish();
}
