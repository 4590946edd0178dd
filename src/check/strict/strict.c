#include "check/strict/strict.h"

#include "base/message.h"
#include "check/deadlock.h"
#include "check/mismatch.h"
#include "check/strict/accesses.h"
#include "check/strict/buffering.h"
#include "check/strict/collective_buffers.h"
#include "check/strict/endings.h"
#include "check/strict/extents.h"
#include "check/strict/limits.h"
#include "check/strict/loans.h"
#include "check/strict/order.h"
#include "check/strict/windows.h"
#include "debug/backtrace.h"
#include "libc/heap.h"
#include "libc/heap_blocks.h"
#include "mpi/core/inspector.h"
#include "mpi/core/news.h"
#include "mpi/p2p/exchange.h"
#include "process/life.h"

#include <alloca.h>
#include <sys/param.h>

static void check_buffer_use(struct rank *self, const struct buffer *buffer, bool is_written)
{
    extent_check(self, buffer);

    struct cover cover = cover_of(buffer);
    loans_check(self, &cover, is_written ? USE_FILLS : USE_READS);
    cover_destroy(&cover);
}

static void lend(const struct request *request, const struct buffer *buffer, enum usage usage)
{
    extent_check(request->owner, buffer);
    loan_open_buffer(request->owner, buffer, usage, request);
}

static void on_buffer_lent(struct request *request, const struct buffer *buffer, bool is_written)
{
    lend(request, buffer, is_written ? USE_WORKS_IN : USE_READS);
}

static int on_send(struct send *send, const struct buffer *data, int tag, int mode,
                   bool is_blocking)
{
    limits_check_tag(send->request.owner, tag);
    if (is_blocking || mode == SEND_BUFFERED)
        check_buffer_use(send->request.owner, data, false);
    else
        lend(&send->request, data, USE_READS);
    return buffering_deny(send, buffer_bytes(data), mode);
}

static void on_receive(const struct receive *receive, double date)
{
    (void)date;
    if (!receive->site || receive->entry.envelope.context % CHANNELS != CHANNEL_USER)
        return;
    limits_check_tag(receive->request.owner, receive->entry.envelope.tag);
    if (receive->request.kind == &receive_in_call)
        check_buffer_use(receive->request.owner, &receive->buffer, true);
    else
        lend(&receive->request, &receive->buffer, USE_FILLS);
}

static void on_partitioned(const struct partitioned_news *news)
{
    limits_check_tag(news->request->owner, news->tag);
}

static void on_request_seen(const struct request *request)
{
    loans_close(request);
}

static void on_request_freed(const struct request *request)
{
    loans_forget(request);
}

static void on_release(struct heap_block block)
{
    struct rank *self = (struct rank *)process_running();
    const struct interval memory = {block.start, block.start + block.size};

    /* What is freed from here on is ours. */
    self->process.in_program = false;

    const struct deed *owner = loans_owner_of(self, memory);
    if (owner || windows_hold(self, memory)) {
        const struct deed deed = {self->process.index, "free", backtrace_call_site(&self->process)};

        if (owner)
            finding_stop(CHECK_BUFFERS, owner, &deed, "buffer freed in flight: %s is not complete",
                         owner->call);
        windows_lose_memory(self, memory, deed);
    }
    self->process.in_program = true;
}

/* Its run has other dates than the real one, so they must not pass for a prediction. */
static void refuse_predictions(void)
{
    const char *other = settings.report_file   ? "-report"
                        : settings.analyze     ? "-analyze"
                        : settings.tracing     ? "a trace"
                        : settings.replay_file ? "-replay"
                        : settings.result_file ? "a command that needs a predicted time"
                                               : NULL;

    if (other)
        die("-check changes when things happen, so it cannot go with %s", other);
}

void strict_start(void)
{
    static const struct inspector hooks = {.send_begun = on_send,
                                           .withholds = order_withholds,
                                           .searching = order_prepare_search,
                                           .cancelling = order_release,
                                           .filling = loans_note_filling,
                                           .access_asked = access_check,
                                           .access_started = access_note_start,
                                           .updating = access_note_update,
                                           .buffer_named = check_buffer_use,
                                           .buffer_lent = on_buffer_lent};
    static struct observer observer = {.receive_posted = on_receive,
                                       .partitioned_started = on_partitioned,
                                       .request_seen = on_request_seen,
                                       .request_freed = on_request_freed};

    refuse_predictions();
    inspector = &hooks;
    endings_watch();
    observers_add(&observer);
    collective_buffers_watch();
    accesses_watch();
    windows_watch();
    limits_watch();
    buffering_start();
    heap_list_blocks(on_release);
}

__attribute__((noinline)) void strict_clear_stack(const struct process *self)
{
    const size_t most = 32 << 10;
    size_t size = MIN(most, self->thread.context.stack.size / 4);

    explicit_bzero(alloca(size), size);
}

void strict_report_deadlock(void)
{
    order_release_all();
    deadlock_report();
    order_explain();
    buffering_explain();
}

bool strict_conclude(void)
{
    if (processes_outcome.ended_count == process_count())
        endings_report_unreceived();

    size_t errors = findings_noted();
    if (settings.on_mismatch == MISMATCH_AUTO)
        errors += mismatches_warned_of();
    if (errors > 0)
        complain("-check found errors at %zu place%s", errors, errors == 1 ? "" : "s");
    else
        say("orrery: -check found no error on %zu rank%s, with seed %zu. It predicts no time",
            process_count(), process_count() == 1 ? "" : "s", settings.seed);
    return errors == 0;
}
