#include "observe/deadlock.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/message.h"
#include "mpi/world.h"
#include "observe/backtrace.h"
#include "observe/source.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_GROUPS_SHOWN = 20,
    MOST_RUNS_SHOWN = 6,
    /* Up to this many ranks at one place are told apart when their waits follow no pattern. */
    MOST_RANKS_TOLD_APART = 8,
    TEXT_SIZE = 256,
    ANY = -1,
    ABSENT = -2,
};

/* How a peer or a tag depends on the rank: it is the same for all, or at the same distance. */
struct pattern {
    int first, distance;
    bool is_constant, is_shifted;
};

struct member {
    int rank, peer, tag;
};

/* The ranks that wait in one call at one place. */
struct group {
    const char *call;
    uintptr_t site;
    char *detail; /* that of the first */
    bool details_differ;
    struct member *members;
    size_t count, capacity;
    struct group *next;
};

struct text {
    char letters[TEXT_SIZE];
};

static PRINTF_LIKE(2, 3) void append(struct text *text, const char *format, ...)
{
    size_t length = strlen(text->letters);
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text->letters + length, TEXT_SIZE - length, format, arguments);
    va_end(arguments);
}

/* The short way round the ring of all ranks. */
static int distance(int from, int to)
{
    int count = (int)process_count();
    int forward = ((to - from) % count + count) % count;

    return forward > count / 2 ? forward - count : forward;
}

static struct pattern pattern_from(int rank, int value)
{
    bool is_rank = value >= 0 && (size_t)value < process_count();

    return (struct pattern){value, distance(rank, value), true, is_rank};
}

static void narrow(struct pattern *pattern, int rank, int value)
{
    struct pattern own = pattern_from(rank, value);

    pattern->is_constant &= own.first == pattern->first;
    pattern->is_shifted &= own.is_shifted && own.distance == pattern->distance;
}

static bool is_regular(struct pattern pattern)
{
    return pattern.is_constant || pattern.is_shifted;
}

static void append_pattern(struct text *text, const char *name, struct pattern pattern)
{
    if (pattern.is_constant && pattern.first == ABSENT)
        return;
    if (pattern.is_constant && pattern.first == ANY)
        append(text, ", any %s", name);
    else if (pattern.is_constant)
        append(text, ", %s %d", name, pattern.first);
    else if (pattern.is_shifted && pattern.distance == 0)
        append(text, ", %s = rank", name);
    else if (pattern.is_shifted)
        append(text, ", %s = rank%+d", name, pattern.distance);
    else if (pattern.first >= 0)
        append(text, ", various %ss (%d for the first)", name, pattern.first);
    else
        append(text, ", various %ss", name);
}

static struct text name_ranks(const struct member *members, size_t count)
{
    struct text text = {""};
    size_t at = 0;

    append(&text, count == 1 ? "rank " : "ranks ");
    for (int runs = 0; at < count && runs < MOST_RUNS_SHOWN; runs++) {
        size_t first = at++;
        while (at < count && members[at].rank == members[at - 1].rank + 1)
            at++;
        append(&text, runs ? ", %d" : "%d", members[first].rank);
        if (at - first > 1)
            append(&text, "-%d", members[at - 1].rank);
    }
    if (at < count)
        append(&text, " and %zu more", count - at);
    return text;
}

static void print_members(const struct group *group, const struct member *members, size_t count)
{
    struct pattern peer = pattern_from(members->rank, members->peer);
    struct pattern tag = pattern_from(members->rank, members->tag);
    struct wait_report first = {0};
    struct text wait = {""};

    for (size_t i = 1; i < count; i++) {
        narrow(&peer, members[i].rank, members[i].peer);
        narrow(&tag, members[i].rank, members[i].tag);
    }
    /* Two ranks that wait for each other are plainer on a line each. */
    bool is_pair = count == 2 && !(peer.is_constant && tag.is_constant);
    if (is_pair || (count <= MOST_RANKS_TOLD_APART && !(is_regular(peer) && is_regular(tag)))) {
        for (size_t i = 0; i < count; i++)
            print_members(group, &members[i], 1);
        return;
    }

    world_describe_wait(process_at(members->rank), &first);
    append_pattern(&wait, "peer", peer);
    append_pattern(&wait, "tag", tag);
    if (first.detail[0])
        append(&wait, " (%s%s)", count > 1 && group->details_differ ? "the first: " : "",
               first.detail);
    say("  %s: %s%s%s%s", name_ranks(members, count).letters, group->call, wait.letters,
        group->site ? ", called from " : "", group->site ? source_describe(group->site) : "");
}

/* Returns the group, which is new if this is its only member. */
static struct group *enrol(struct map *groups, struct process *process)
{
    struct wait_report report = {0};
    const char *call = world_current_call(process);
    const uintptr_t key[] = {(uintptr_t)call, backtrace_call_site(process)};
    struct group **slot = (struct group **)map_slot(groups, key, sizeof key);

    world_describe_wait(process, &report);
    if (!*slot) {
        *slot = allocate(1, sizeof **slot);
        **slot = (struct group){.call = call ? call : "outside MPI",
                                .site = key[1],
                                .detail = duplicate_text(report.detail)};
    }

    struct group *group = *slot;
    group->details_differ |= strcmp(group->detail, report.detail) != 0;
    group->members =
        make_room(group->members, group->count, &group->capacity, sizeof *group->members);
    group->members[group->count++] =
        (struct member){process->index, report.has_peer ? report.peer : ABSENT,
                        report.has_tag ? report.tag : ABSENT};
    return group;
}

static void release_group(void *value)
{
    struct group *group = value;

    free(group->detail);
    free(group->members);
    free(group);
}

void deadlock_report(void)
{
    struct map groups = {0};
    struct group *first = NULL;
    struct group **end = &first;
    size_t unlisted = 0;
    int shown = 0;

    for (size_t i = 0; i < process_count(); i++) {
        if (process_at(i)->thread.state == THREAD_ENDED)
            continue;
        struct group *group = enrol(&groups, process_at(i));
        if (group->count == 1) {
            *end = group;
            end = &group->next;
        }
    }
    for (const struct group *group = first; group; group = group->next) {
        if (shown++ < MOST_GROUPS_SHOWN)
            print_members(group, group->members, group->count);
        else
            unlisted += group->count;
    }
    if (unlisted > 0)
        say("  and %zu more ranks, at %d other places", unlisted, shown - MOST_GROUPS_SHOWN);
    map_destroy(&groups, release_group);
}
