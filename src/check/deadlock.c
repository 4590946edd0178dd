#include "check/deadlock.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/message.h"
#include "check/near_matches.h"
#include "debug/backtrace.h"
#include "debug/source.h"
#include "mpi/core/wait.h"
#include "process/threads/pthreads.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_PLACES_SHOWN = 20,
    MOST_RUNS_SHOWN = 6,
    MOST_LINES_PER_PLACE = 16,
    TEXT_SIZE = 256,
    ANY = -1,
    ABSENT = -2,
};

struct member {
    int rank, peer, tag;
    unsigned thread;
};

/* Waits like the model's: with the same peer, or one as far from the rank; and so for the tag. */
struct pattern {
    struct member model;
    bool shifts_peer, shifts_tag;
};

/* The ranks that wait in one call on one line: all in their only thread, or all in one of several.
 */
struct place {
    const char *call;
    uintptr_t site;
    char *detail; /* that of the first */
    bool details_differ, names_threads;
    struct member *members;
    size_t count, capacity;
    struct place *next;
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

static bool is_rank(int value)
{
    return value >= 0 && (size_t)value < process_count();
}

static bool relates(int rank, int value, int model_rank, int model_value, bool is_shifted)
{
    if (!is_shifted)
        return value == model_value;
    return is_rank(value) && is_rank(model_value) &&
           distance(rank, value) == distance(model_rank, model_value);
}

static bool fits(struct member member, struct pattern pattern)
{
    struct member model = pattern.model;

    return relates(member.rank, member.peer, model.rank, model.peer, pattern.shifts_peer) &&
           relates(member.rank, member.tag, model.rank, model.tag, pattern.shifts_tag);
}

/* The pattern of the first member that the most others fit. */
static struct pattern best_pattern(const struct member *members, size_t count)
{
    struct pattern best = {members[0], false, false};
    /* A shift must explain several ranks: two are plainer on a line each. */
    size_t most = 2;

    for (int shifts = 0; shifts < 4; shifts++) {
        struct pattern pattern = {members[0], shifts & 1, shifts & 2};
        size_t fitting = 0;
        for (size_t i = 0; i < count; i++)
            fitting += fits(members[i], pattern);
        if (fitting > most) {
            best = pattern;
            most = fitting;
        }
    }
    return best;
}

static void append_value(struct text *text, const char *name, int rank, int value, bool is_shifted)
{
    if (value == ABSENT)
        return;
    if (value == ANY)
        append(text, ", any %s", name);
    else if (!is_shifted)
        append(text, ", %s %d", name, value);
    else if (value == rank)
        append(text, ", %s = rank", name);
    else
        append(text, ", %s = rank%+d", name, distance(rank, value));
}

/* The members are in the order of their ranks, and then of their threads. */
static size_t end_of_rank(const struct member *members, size_t count, size_t first)
{
    size_t end = first;

    while (end < count && members[end].rank == members[first].rank)
        end++;
    return end;
}

static void append_runs(struct text *text, const char *noun, const struct member *members,
                        size_t count, size_t step, bool is_of_threads)
{
    size_t at = 0;

    append(text, count == step ? "%s " : "%ss ", noun);
    for (int runs = 0; at < count && runs < MOST_RUNS_SHOWN; runs++) {
        long first = is_of_threads ? (long)members[at].thread : members[at].rank;
        long last = first;

        for (at += step; at < count; at += step, last++)
            if ((is_of_threads ? (long)members[at].thread : members[at].rank) != last + 1)
                break;
        append(text, runs ? ", %ld" : "%ld", first);
        if (last > first)
            append(text, "-%ld", last);
    }
    if (at < count)
        append(text, " and %zu more", (count - at) / step);
}

static bool have_same_threads(const struct member *one, const struct member *other, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (one[i].thread != other[i].thread)
            return false;
    return true;
}

/* Moves to the front the ranks that have the same threads there as the first. Returns their end. */
static size_t gather_like_first(struct member *members, size_t count)
{
    size_t threads = end_of_rank(members, count, 0);
    struct member *others = allocate(count, sizeof *others);
    size_t kept = threads;
    size_t left = 0;

    for (size_t at = threads, end = 0; at < count; at = end) {
        end = end_of_rank(members, count, at);

        bool is_alike = end - at == threads && have_same_threads(members, members + at, threads);
        memmove(is_alike ? members + kept : others + left, members + at,
                (end - at) * sizeof *members);
        *(is_alike ? &kept : &left) += end - at;
    }
    memcpy(members + kept, others, left * sizeof *others);
    free(others);
    return kept;
}

/* Each of the ranks has the same threads among the members. */
static struct text name_members(const struct place *place, const struct member *members,
                                size_t count)
{
    struct text text = {""};
    size_t threads = end_of_rank(members, count, 0);

    append_runs(&text, "rank", members, count, threads, false);
    if (place->names_threads) {
        append(&text, ", ");
        append_runs(&text, "thread", members, threads, 1, true);
    }
    return text;
}

static void describe(struct process *process, void *report)
{
    rank_describe_wait(process, report);
}

static void print_line(const struct place *place, const struct member *members, size_t count,
                       struct text wait)
{
    struct wait_report first = {0};

    pthreads_visit(process_at(members->rank), members->thread, describe, &first);
    if (first.detail[0])
        append(&wait, " (%s%s)", count > 1 && place->details_differ ? "the first: " : "",
               first.detail);
    say("  %s: %s%s%s%s", name_members(place, members, count).letters, place->call, wait.letters,
        place->site ? ", called from " : "", place->site ? source_describe(place->site) : "");
}

static void print_lines(const struct place *place, struct member *members, size_t count,
                        struct text wait)
{
    for (int lines = 0; count > 0 && lines < MOST_LINES_PER_PLACE; lines++) {
        size_t alike = gather_like_first(members, count);

        print_line(place, members, alike, wait);
        members += alike;
        count -= alike;
    }
    if (count > 0)
        say("  and %zu more threads there", count);
}

/* Prints the members that wait like the first, and takes them out of the place. */
static void print_like_first(struct place *place)
{
    struct pattern pattern = best_pattern(place->members, place->count);
    struct member *alike = allocate(place->count, sizeof *alike);
    size_t alike_count = 0;
    size_t left = 0;
    struct text wait = {""};

    for (size_t i = 0; i < place->count; i++) {
        if (fits(place->members[i], pattern))
            alike[alike_count++] = place->members[i];
        else
            place->members[left++] = place->members[i];
    }
    place->count = left;
    append_value(&wait, "peer", pattern.model.rank, pattern.model.peer, pattern.shifts_peer);
    append_value(&wait, "tag", pattern.model.rank, pattern.model.tag, pattern.shifts_tag);
    print_lines(place, alike, alike_count, wait);
    free(alike);
}

static void print_place(struct place *place)
{
    for (int lines = 0; place->count > 0 && lines < MOST_LINES_PER_PLACE; lines++)
        print_like_first(place);
    if (place->count > 0)
        print_lines(place, place->members, place->count, (struct text){", other peers or tags"});
}

struct places {
    struct map by_key;
    struct place *first, **end;
};

static void enrol(struct process *process, void *context)
{
    struct places *places = context;
    struct wait_report report = {0};
    const char *call = rank_current_call(process);
    const uintptr_t key[] = {(uintptr_t)call, backtrace_call_site(process), process->has_threads};
    struct place **slot = (struct place **)map_slot(&places->by_key, key, sizeof key);

    rank_describe_wait(process, &report);
    if (!*slot) {
        *slot = allocate(1, sizeof **slot);
        **slot = (struct place){.call = call ? call : "outside MPI",
                                .site = key[1],
                                .detail = duplicate_text(report.detail),
                                .names_threads = process->has_threads};
        *places->end = *slot;
        places->end = &(*slot)->next;
    }

    struct place *place = *slot;
    place->details_differ |= strcmp(place->detail, report.detail) != 0;
    place->members =
        make_room(place->members, place->count, &place->capacity, sizeof *place->members);
    place->members[place->count++] =
        (struct member){process->index, report.has_peer ? report.peer : ABSENT,
                        report.has_tag ? report.tag : ABSENT, pthreads_number(process)};
}

static void release_place(void *value)
{
    struct place *place = value;

    free(place->detail);
    free(place->members);
    free(place);
}

void deadlock_report(void)
{
    struct places places = {.end = &places.first};
    size_t unlisted = 0;
    int shown = 0;

    for (size_t i = 0; i < process_count(); i++)
        if (process_at(i)->thread.state != THREAD_ENDED)
            pthreads_each(process_at(i), enrol, &places);
    for (struct place *place = places.first; place; place = place->next) {
        if (shown++ < MOST_PLACES_SHOWN)
            print_place(place);
        else
            unlisted += place->count;
    }
    if (unlisted > 0)
        say("  and %zu more ranks, at %d other places", unlisted, shown - MOST_PLACES_SHOWN);
    map_destroy(&places.by_key, release_place);
    near_matches_report();
}
