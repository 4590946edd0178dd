#include "observe/analysis/summary.h"

#include "base/message.h"
#include "observe/analysis/findings.h"
#include "observe/analysis/links.h"
#include "observe/analysis/wording.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_RANK_ROWS = 32,
    RANKS_AT_EACH_END = 4,
    MOST_ROWS = 20,
    MOST_SHORT_ROWS = 8,
    TEXT_WIDTH = 94
};

static void heading(const char *text)
{
    say("\n%s", text);
}

/* Returns how many rows to print. */
static size_t at_most(const struct roster *rows, size_t most)
{
    return rows->count < most ? rows->count : most;
}

static void count_the_rest(const struct roster *rows, size_t most)
{
    if (rows->count > most)
        say("  and %zu more", rows->count - most);
}

static void print_wrapped(const char *text)
{
    while (*text) {
        size_t length = strlen(text);

        if (length > TEXT_WIDTH) {
            const char *blank = memrchr(text, ' ', TEXT_WIDTH);
            length = blank ? (size_t)(blank - text) : strcspn(text, " ");
        }
        say("    %.*s", (int)length, text);
        text += length + strspn(text + length, " ");
    }
}

static void print_findings(const struct results *results)
{
    if (results->findings.count > 0)
        heading("Findings");
    for (size_t i = 0; i < results->findings.count; i++) {
        const struct finding *finding = results->findings.items[i];

        say("  %s", finding->title);
        print_wrapped(finding->text);
    }
}

static void print_times(const char *label, double elapsed, double computing, double ratio)
{
    say("  %-12s %14.9f %14.9f %7.1f%%", label, elapsed, computing, 100 * ratio);
}

static void print_rank(const struct rank_profile *profile)
{
    double computing = profile->tally.seconds[COMPUTING];
    char label[sizeof "rank -2147483648"];

    snprintf(label, sizeof label, "rank %d", profile->actor.rank);
    print_times(label, profile_elapsed(profile), computing,
                share_of(computing, profile_elapsed(profile)));
}

static void print_ranks(const struct results *results)
{
    const struct spread *elapsed = &results->elapsed;
    const struct spread *computing = &results->computing;
    bool is_summarised = results->rank_count > MOST_RANK_ROWS;
    struct roster ranks = {0};

    for (int rank = 0; rank < results->rank_count; rank++)
        roster_add(&ranks, profile_of(rank));
    if (is_summarised)
        roster_sort(&ranks, profile_computing);
    heading(is_summarised ? "Ranks, from the one that computes most to the one that computes least"
                          : "Ranks");
    say("  %-12s %14s %14s %8s", "", "elapsed (s)", "compute (s)", "ratio");
    for (size_t i = 0; i < ranks.count; i++) {
        if (!is_summarised || i < RANKS_AT_EACH_END || i >= ranks.count - RANKS_AT_EACH_END)
            print_rank(ranks.items[i]);
        else if (i == RANKS_AT_EACH_END)
            say("  (%zu more)", ranks.count - (size_t)2 * RANKS_AT_EACH_END);
    }
    free(ranks.items);
    print_times("total", elapsed->total, computing->total,
                share_of(computing->total, elapsed->total));
    print_times("minimum", elapsed->least, computing->least, results->ratio.least);
    print_times("maximum", elapsed->most, computing->most, results->ratio.most);
    print_times("average", elapsed->mean, computing->mean, results->ratio.mean);
}

static void print_efficiencies(const struct results *results)
{
    const struct efficiencies *efficiency = &results->efficiency;

    if (results->seconds == 0)
        return;
    heading("POP efficiencies");
    say("  parallel       %5.1f%%  the product of the next three", 100 * efficiency->parallel);
    say("  load balance   %5.1f%%  average computation / longest", 100 * efficiency->load_balance);
    say("  serialisation  %5.1f%%  longest computation / the run on an ideal network (%s)",
        100 * efficiency->serialisation, words_seconds(results->ideal_seconds).text);
    say("  transfer       %5.1f%%  the run on an ideal network / this run",
        100 * efficiency->transfer);
}

static void print_call_heading(const char *text, const char *last_column)
{
    heading(text);
    say("  %-24s %10s %13s %13s %14s %14s%s", "", "calls", "time (s)", "waiting (s)", "bytes sent",
        "bytes received", last_column);
}

static void print_calls(const char *name, const struct tally *tally, const struct place *place)
{
    say("  %-24s %10" PRIu64 " %13.6f %13.6f %14.0f %14.0f%s%s%s%s", name, tally->calls,
        tally_in_mpi(tally), tally_waiting(tally), tally->bytes_sent, tally->bytes_received,
        place ? "  " : "", place ? place->label : "", place && *place->function ? " in " : "",
        place ? place->function : "");
}

static void print_functions(const struct results *results)
{
    print_call_heading("MPI functions, over all ranks", "");
    for (size_t i = 0; i < results->functions.count; i++) {
        const struct function_profile *function = results->functions.items[i];

        print_calls(function->name, &function->tally, NULL);
    }
    print_call_heading("Call sites, over all ranks", "  where");
    for (size_t i = 0; i < at_most(&sites, MOST_ROWS); i++) {
        const struct site *site = sites.items[i];

        print_calls(site->name, &site->tally, site->place);
    }
    count_the_rest(&sites, MOST_ROWS);
}

static void print_links(const struct results *results)
{
    if (used_links.count == 0)
        return;
    heading("Busiest links");
    say("  %7s %14s %10s %12s %14s  %s", "busy", "bytes", "messages", "bandwidth", "critical path",
        "link");
    for (size_t i = 0; i < at_most(&used_links, MOST_SHORT_ROWS); i++) {
        struct used_link *link = used_links.items[i];

        say("  %7s %14.0f %10" PRIu64 " %10s/s %14s  %s",
            words_share(used_link_seconds(link), results->seconds).text, link->bytes,
            link->messages, words_bytes(link->bandwidth).text,
            words_share(link->account.on_path, results->seconds).text, used_link_name(link));
    }
    count_the_rest(&used_links, MOST_SHORT_ROWS);
}

/* An offset in a stripped file says nothing without it. */
static const char *function_without_line(const struct path_line *line)
{
    const struct place *place = line->region ? line->region->from : line->site->place;

    return place && place->line == 0 ? place->function : "";
}

static void print_path(const struct results *results)
{
    static const char *const kinds[] = {"computing from", "messages of", "inside"};

    if (results->path_lines.count == 0)
        return;
    heading("Critical path");
    for (size_t i = 0; i < at_most(&results->path_lines, MOST_SHORT_ROWS); i++) {
        const struct path_line *line = results->path_lines.items[i];
        char *label = path_line_label(line);
        const char *function = function_without_line(line);

        say("  %7s %10s  %s %s%s%s", words_share(line->seconds, results->seconds).text,
            words_seconds(line->seconds).text,
            line->region && !region_is_range(line->region) ? "computing in" : kinds[line->kind],
            label, *function ? " in " : "", function);
        free(label);
    }
    count_the_rest(&results->path_lines, MOST_SHORT_ROWS);
}

void summary_print(const struct results *results)
{
    print_findings(results);
    print_ranks(results);
    print_efficiencies(results);
    print_functions(results);
    print_links(results);
    print_path(results);
    say("%s", "");
}
