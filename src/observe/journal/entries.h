/* Facts as they are written down, and which part of the analysis reads each. */
#ifndef ORRERY_OBSERVE_JOURNAL_ENTRIES_H
#define ORRERY_OBSERVE_JOURNAL_ENTRIES_H

#include "observe/analysis/facts.h"
#include "observe/journal/relay.h"
#include "platform/platform.h"

/* A function, and the structure that it takes. */
#define ENTRIES(X)                                                                                 \
    X(ranks_add, rank_birth)                                                                       \
    X(ranks_begin_call, call_start)                                                                \
    X(ranks_end_call, progress)                                                                    \
    X(ranks_add_sample, burst_sample)                                                              \
    X(ranks_hold, core_hold)                                                                       \
    X(ranks_end_poll, poll_end)                                                                    \
    X(ranks_end_thread, progress)                                                                  \
    X(threads_begin, progress)                                                                     \
    X(threads_end, progress)                                                                       \
    X(threads_wake, thread_waking)                                                                 \
    X(threads_end_pause, thread_pause)                                                             \
    X(messages_add_part, part_addition)                                                            \
    X(messages_post_send, send_posting)                                                            \
    X(messages_post_receive, mention)                                                              \
    X(messages_match, matching)                                                                    \
    X(messages_probe, mention)                                                                     \
    X(messages_notice, transfer_news)                                                              \
    X(messages_depart, departure)                                                                  \
    X(messages_arrive, transfer_news)                                                              \
    X(messages_see, mention)                                                                       \
    X(messages_see_from_afar, mention)                                                             \
    X(messages_see_awaited, mention)                                                               \
    X(links_begin_route, route_start)                                                              \
    X(links_add_hop, hop)                                                                          \
    X(errands_begin, errand_start)                                                                 \
    X(errands_join, errand_joining)                                                                \
    X(errands_await, mention)                                                                      \
    X(errands_poll, mention)                                                                       \
    X(errands_end, errand_end)                                                                     \
    X(errands_use_file, file_use)

#define DECLARE_KIND(function, type) ENTRY_##function,
enum entry_kind {
    ENTRIES(DECLARE_KIND)
};

#define DECLARE_ENTRY(function, type)                                                              \
    struct entry_for_##function {                                                                  \
        _Alignas(void *) enum entry_kind kind;                                                     \
        struct type fact;                                                                          \
    };                                                                                             \
    _Static_assert(sizeof(struct entry_for_##function) <= RELAY_LONGEST_WRITE, "it must fit");
ENTRIES(DECLARE_ENTRY)

/* The function is to be called with the fact that the rest initialises. */
#define DEFER(function, ...)                                                                       \
    do {                                                                                           \
        *(struct entry_for_##function *)(void *)relay_pen.next =                                   \
            (struct entry_for_##function){ENTRY_##function, __VA_ARGS__};                          \
        relay_commit(sizeof(struct entry_for_##function));                                         \
    } while (0)

/* Makes the calls that those entries stand for. */
void entries_read(const char *start, const char *end);

#endif
