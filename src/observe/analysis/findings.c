#include "observe/analysis/findings.h"

#include "base/memory.h"
#include "observe/analysis/causes.h"
#include "observe/analysis/links.h"
#include "observe/analysis/wording.h"
#include "settings/settings.h"
#include "steps/steps.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Shares of the run. */
static const double WORTH_A_FINDING = 0.03;
static const double WORTH_A_MENTION = 0.01;
static const double SATURATED = 0.5;

static const double EFFICIENT = 0.9;
static const double IDLE = 0.5;      /* of the usual rank's computation */
static const double MUCH_SLOWER = 2; /* than the usual link */

enum {
    MOST_NAMED_RANKS = 4,
    MOST_NAMED_LINKS = 3,
    LONGEST_SENTENCE = 2048
};

static const struct results *results;
static struct roster findings;

static struct finding *add_finding(const char *kind, double seconds, char *title)
{
    struct finding finding = {kind, title, duplicate_text(""), seconds};

    return roster_add(&findings, duplicate(&finding, 1, sizeof finding));
}

static PRINTF_LIKE(2, 3) void append(char **text, const char *format, ...)
{
    char more[LONGEST_SENTENCE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(more, sizeof more, format, arguments);
    va_end(arguments);

    char *longer = format_text("%s%s", *text, more);
    free(*text);
    *text = longer;
}

static bool reaches(double seconds, double share)
{
    return seconds > 0 && seconds >= share * results->seconds;
}

/* "12 ms (3.5% of the run)" */
static struct words of_the_run(double seconds)
{
    struct words words;

    snprintf(words.text, sizeof words.text, "%.32s (%.32s of the run)", words_seconds(seconds).text,
             words_share(seconds, results->seconds).text);
    return words;
}

/* "the code from a.c:8 to a.c:12, in solve" */
static void append_region(char **text, const struct region *region)
{
    append(text, "%s%s", region_is_range(region) ? "the code from " : "", region->label);
    if (*region->function)
        append(text, ", in %s", region->function);
    if (region->caller)
        append(text, " (or one around its call at %s)", region->caller->label);
}

static void append_hottest(char **text, const struct region *region)
{
    const struct place *hottest = region->hottest;

    if (hottest && hottest->line > 0)
        append(text, " Most of that code's time is in %s: see %s.", hottest->function,
               hottest->label);
    else if (hottest)
        append(text, " Most of that code's time is in %s.", hottest->function);
}

static const struct region *region_of_most_excess(int rank)
{
    const struct region *worst = NULL;
    double most = -INFINITY;

    for (size_t i = 0; i < regions.count; i++) {
        const struct region *region = regions.items[i];
        double excess = region_seconds_of(region, rank) - region->seconds / results->rank_count;

        if (excess > most) {
            most = excess;
            worst = region;
        }
    }
    return worst;
}

/* All but `named`, of those whose computation lies beyond the limit on the same side as its own. */
static void append_fellows(char **text, const char *title, int named, double limit)
{
    double side = profile_computing(profile_of(named)) - limit;
    int count = 0;

    for (int rank = 0; rank < results->rank_count; rank++) {
        if (rank == named || (profile_computing(profile_of(rank)) - limit) * side <= 0)
            continue;
        if (++count <= MOST_NAMED_RANKS)
            append(text, "%s rank %d", count == 1 ? title : ",", rank);
    }
    if (count > MOST_NAMED_RANKS)
        append(text, " and %d more", count - MOST_NAMED_RANKS);
    if (count > 0)
        append(text, ".");
}

static void append_host(char **text)
{
    const struct cpu *cpu = process_at(results->computing.rank_of_most)->cpu;
    const struct cpu *other = process_at(results->computing.rank_of_least)->cpu;

    if (cpu->spec->speed < other->spec->speed)
        append(text, " Its host, %s, is slower than others.", words_host(cpu->host).text);
    if (cpu->residents > cpu->spec->cores)
        append(text, " Its host, %s, has more ranks than cores.", words_host(cpu->host).text);
}

static void describe_overload(double excess, double usual)
{
    const struct spread *computing = &results->computing;
    const struct region *region = region_of_most_excess(computing->rank_of_most);
    struct finding *finding =
        add_finding("load_imbalance", excess,
                    format_text("Load imbalance: rank %d computes %.0f%% longer than the average",
                                computing->rank_of_most, 100 * excess / computing->mean));

    append(&finding->text, "It computes for %s, and the average rank for %s. The gap is widest in ",
           words_seconds(computing->most).text, words_seconds(computing->mean).text);
    append_region(&finding->text, region);
    append(&finding->text, ".");
    append_hottest(&finding->text, region);
    append_fellows(&finding->text, " Also overloaded:", computing->rank_of_most,
                   (computing->most + usual) / 2);
    append_host(&finding->text);
    append(&finding->text, " Even work would save up to %s.", of_the_run(excess).text);
}

static void describe_idleness(double excess, double usual)
{
    const struct spread *computing = &results->computing;
    struct finding *finding =
        add_finding("idle_ranks", excess,
                    format_text("Idle rank: rank %d computes %.0f%% less than most",
                                computing->rank_of_least, 100 * (1 - computing->least / usual)));

    append(&finding->text,
           "It computes for %s, the usual rank for %s and the busiest for %s. That is as it "
           "should be for a master that only deals out work.",
           words_seconds(computing->least).text, words_seconds(usual).text,
           words_seconds(computing->most).text);
    append_fellows(&finding->text, " Also underused:", computing->rank_of_least,
                   (computing->least + usual) / 2);
    append(&finding->text, " Even work would save up to %s.", of_the_run(excess).text);
}

/* A few idle ranks lower the average, and that does not make all the others overloaded. */
static void find_imbalance(void)
{
    const struct spread *computing = &results->computing;
    double excess = computing->most - computing->mean;
    struct roster ranks = {duplicate(profiles.items, profiles.count, sizeof(void *)),
                           profiles.count, 0};

    roster_sort(&ranks, profile_computing);
    double usual = fmax(profile_computing(ranks.items[ranks.count / 2]), computing->mean);
    free(ranks.items);

    bool has_idle_rank = IDLE * usual > computing->least;
    if (reaches(has_idle_rank ? computing->most - usual : excess, WORTH_A_FINDING) &&
        (has_idle_rank || 2 * (computing->most - usual) >= excess))
        describe_overload(excess, usual);
    else if (reaches(excess, WORTH_A_FINDING))
        describe_idleness(excess, usual);
}

static double bandwidth_of(const void *item)
{
    const struct used_link *link = item;

    return link->bandwidth;
}

static double latency_of(const void *item)
{
    const struct used_link *link = item;

    return link->latency;
}

/* Over the links between hosts that were used. */
static double median(double (*value)(const void *link))
{
    struct roster cables = {0};

    for (size_t i = 0; i < used_links.count; i++) {
        struct used_link *link = used_links.items[i];

        if (!link->is_loopback)
            roster_add(&cables, link);
    }
    roster_sort(&cables, value);

    double middle = cables.count ? value(cables.items[(cables.count - 1) / 2]) : 0;
    free(cables.items);
    return middle;
}

static void describe_link(struct used_link *link, double usual_bandwidth, double usual_latency)
{
    bool is_narrow = link->bandwidth * MUCH_SLOWER <= usual_bandwidth;
    bool is_long = usual_latency > 0 && link->latency >= MUCH_SLOWER * usual_latency;
    double on_path = link->account.on_path;
    struct finding *finding = add_finding(
        is_narrow || is_long ? "slow_link" : "busy_link", on_path,
        format_text("%s link: %s %s", is_narrow || is_long ? "Slow" : "Busy", used_link_name(link),
                    reaches(on_path, WORTH_A_MENTION) ? "holds the run back"
                                                      : "is not yet what limits the run"));

    append(&finding->text, "It has a bandwidth of %s/s", words_bytes(link->bandwidth).text);
    if (is_narrow)
        append(&finding->text, ", where the usual link has %s/s,",
               words_bytes(usual_bandwidth).text);
    append(&finding->text, " and a latency of %s", words_seconds(link->latency).text);
    if (is_long)
        append(&finding->text, ", where the usual link has %s", words_seconds(usual_latency).text);
    append(&finding->text,
           ". It carries %s, which keeps it busy for %s of the run. The messages that it limits "
           "take %s on the critical path.",
           words_bytes(link->bytes).text,
           words_share(used_link_seconds(link), results->seconds).text, of_the_run(on_path).text);
}

static double link_gravity(const void *item)
{
    const struct used_link *link = item;

    return link->account.on_path + WORTH_A_MENTION * used_link_seconds(link);
}

/* Whether the gravest of them accounts for most of the time that transfers cost. */
static bool find_links(void)
{
    double usual_bandwidth = median(bandwidth_of);
    double usual_latency = median(latency_of);
    double usual_busy =
        used_links.count ? used_link_seconds(used_links.items[used_links.count / 2]) : 0;
    struct roster suspects = {0};

    /* A link like all the others is not to blame: the finding on transfers covers that case. */
    for (size_t i = 0; i < used_links.count; i++) {
        struct used_link *link = used_links.items[i];
        double busy = used_link_seconds(link);
        bool is_slow = link->bandwidth * MUCH_SLOWER <= usual_bandwidth ||
                       link->latency > MUCH_SLOWER * usual_latency;
        bool matters = reaches(link->account.on_path, WORTH_A_FINDING) || reaches(busy, SATURATED);

        if (is_slow ? matters || reaches(busy, WORTH_A_MENTION)
                    : matters && (busy > MUCH_SLOWER * usual_busy || used_links.count == 1))
            roster_add(&suspects, link);
    }
    roster_sort(&suspects, link_gravity);
    for (size_t i = 0; i < suspects.count && i < MOST_NAMED_LINKS; i++)
        describe_link(suspects.items[i], usual_bandwidth, usual_latency);

    double gravest = suspects.count ? link_gravity(suspects.items[0]) : 0;
    free(suspects.items);
    return 2 * gravest > results->path_seconds[PATH_NETWORK];
}

static const struct path_line *longest_line(enum path_kind kind)
{
    for (size_t i = 0; i < results->path_lines.count; i++) {
        const struct path_line *line = results->path_lines.items[i];

        if (line->kind == kind)
            return line;
    }
    return NULL;
}

/* Of the critical path, inside the calls on files or inside all the others. */
static double seconds_in_calls(bool on_files, const struct site **longest)
{
    double seconds = 0;

    for (size_t i = 0; i < results->path_lines.count; i++) {
        const struct path_line *line = results->path_lines.items[i];

        if (line->kind != PATH_IN_CALL || line->site->uses_file != on_files)
            continue;
        if (seconds == 0)
            *longest = line->site;
        seconds += line->seconds;
    }
    return seconds;
}

static void find_file_access(void)
{
    const struct site *site = NULL;
    double seconds = seconds_in_calls(true, &site);

    if (!site || !reaches(seconds, WORTH_A_FINDING))
        return;

    struct finding *finding = add_finding(
        "file_access", seconds,
        format_text("File access: most is in %s at %s", site->name, site->place->label));
    append(&finding->text,
           "The critical path spends %s on files. In all, the ranks write %s and read %s. Faster "
           "disks would shorten that, or accesses that overlap computation.",
           of_the_run(seconds).text, words_bytes(results->total.bytes_written).text,
           words_bytes(results->total.bytes_read).text);
}

static void find_call_overhead(void)
{
    const struct site *site = NULL;
    double seconds =
        fmin(seconds_in_calls(false, &site), results->ideal_seconds - results->computing.most);

    if (!site || !reaches(seconds, WORTH_A_FINDING))
        return;

    struct finding *finding = add_finding(
        "call_overhead", seconds,
        format_text("Cost of MPI calls: most is in %s at %s", site->name, site->place->label));
    append(&finding->text,
           "The critical path spends %s on the calls' own work, such as overheads, copies and "
           "polls. Fewer calls or less data would shorten that.",
           of_the_run(seconds).text);
}

static void find_serialisation(void)
{
    double seconds = results->ideal_seconds - results->computing.most;
    double in_calls = results->path_seconds[PATH_IN_CALL];

    if (profiles.count + profiles_of_threads.count > 1 &&
        reaches(seconds - in_calls, WORTH_A_FINDING)) {
        struct finding *finding =
            add_finding("serialisation", seconds - in_calls,
                        format_text("Serialisation: %s take turns",
                                    results->threads.count > 0 ? "ranks or threads" : "ranks"));
        append(&finding->text,
               "Even on an ideal network, the busiest rank would wait for others for %s. Either "
               "work passes along a chain of ranks, or the slowest rank changes from step to step.",
               of_the_run(seconds - in_calls).text);
    }
}

static void find_transfers(void)
{
    double seconds = results->seconds - results->ideal_seconds;
    const struct path_line *line = longest_line(PATH_NETWORK);

    if (!line || !reaches(seconds, WORTH_A_FINDING))
        return;

    const struct site *site = line->site;
    struct finding *finding =
        add_finding("transfer", seconds,
                    format_text("Transfers: an ideal network would save %s of the run",
                                words_share(seconds, results->seconds).text));
    append(&finding->text,
           "If messages took no time, it would last %s, not %s. Those of %s at %s weigh most, "
           "with %s on the critical path.",
           words_seconds(results->ideal_seconds).text, words_seconds(results->seconds).text,
           site->name, site->place->label, words_seconds(line->seconds).text);

    const struct tally *tally = &site->tally;
    double bytes = tally->bytes_sent > 0 ? tally->bytes_sent : tally->bytes_received;
    if (bytes > 0)
        append(&finding->text, " That call %s %s on average.",
               tally->bytes_sent > 0 ? "sends" : "receives",
               words_bytes(bytes / (double)tally->calls).text);
}

static void append_cause(char **text, enum activity kind)
{
    struct cause cause = cause_of_waits(kind);
    const struct account *place = cause.place;

    if (!place)
        return;
    append(text, " Followed back to their cause, %.0f%% of these waits are for ",
           100 * cause.share);
    if (cause.rank >= 0)
        append(text, "rank %d, above all for ", cause.rank);
    if (place->region)
        append_region(text, place->region);
    else
        append(text, "the %s of %s at %s", place->kind == PATH_NETWORK ? "messages" : "work",
               place->site->name, place->site->place->label);
    append(text, "%s.", cause.rank < 0 && place->kind != PATH_NETWORK ? ", on no one rank" : "");
}

static void find_waits(enum activity kind, const char *name, const char *title, const char *verb)
{
    double seconds =
        results->total.seconds[kind] / (double)(profiles.count + profiles_of_threads.count);
    const struct site *worst = NULL;

    for (size_t i = 0; i < sites.count; i++) {
        const struct site *site = sites.items[i];

        if (!worst || site->tally.seconds[kind] > worst->tally.seconds[kind])
            worst = site;
    }
    if (!worst || !reaches(seconds, WORTH_A_FINDING))
        return;

    struct finding *finding =
        add_finding(name, seconds,
                    format_text("%s: most in %s at %s", title, worst->name, worst->place->label));
    append(&finding->text, "The average %s %s for %s, and %s of that is at this call.",
           results->threads.count > 0 ? "thread" : "rank", verb, of_the_run(seconds).text,
           words_share(worst->tally.seconds[kind], results->total.seconds[kind]).text);
    append_cause(&finding->text, kind);
}

static void find_hot_spot(void)
{
    const struct path_line *line = longest_line(PATH_COMPUTING);

    if (!line || !reaches(line->seconds, WORTH_A_FINDING))
        return;

    struct finding *finding =
        add_finding("hot_spot", line->seconds, format_text("Hot spot: %s", line->region->label));
    append(&finding->text, "The critical path spends %s in ", of_the_run(line->seconds).text);
    append_region(&finding->text, line->region);
    append(&finding->text, ". Faster code would help most there.");
    append_hottest(&finding->text, line->region);
}

static void add_remark(const char *title, const char *text)
{
    append(&add_finding("remark", 0, duplicate_text(title))->text, "%s", text);
}

static void add_remarks(void)
{
    const struct site *longest = sites.count ? sites.items[0] : NULL;

    if (longest && longest->address && !longest->place->line)
        add_remark("Source lines are missing", "Compile with -g to see files and lines.");
    if (results->seconds == 0 && !results->failure)
        add_remark("The run takes no simulated time",
                   settings.simulate_computation
                       ? "No rank does anything that takes any."
                       : "Computation is not timed (smpi/simulate-computation), and nothing else "
                         "takes any.");
}

static double finding_weight(const void *item)
{
    const struct finding *finding = item;

    return finding->seconds;
}

static void sort_from(size_t first)
{
    if (first < findings.count)
        roster_sort(&(struct roster){findings.items + first, findings.count - first, 0},
                    finding_weight);
}

/* For one that says how to read all the others. */
static void put_last_first(void)
{
    void *last = findings.items[findings.count - 1];

    memmove(findings.items + 1, findings.items, (findings.count - 1) * sizeof *findings.items);
    findings.items[0] = last;
}

static void explain_cut(void)
{
    const struct steps_outcome *steps = &steps_outcome;
    struct finding *finding = add_finding(
        "cut_short", 0,
        format_text("The job was cut short after %zu of its %zu steps", steps->run, steps->total));

    append(&finding->text,
           "All of them are predicted to take %s, give or take %s, without what follows the last. ",
           words_seconds(steps->predicted_seconds).text,
           words_seconds(steps->forecast.margin).text);
    append(&finding->text,
           "Every other time and share here is of the %s that ran, of which %s is set-up.",
           words_seconds(results->seconds).text, words_seconds(steps->set_up_seconds).text);
    put_last_first();
}

static void explain_failure(void)
{
    const char *failure = results->failure;
    int length = (int)strcspn(failure, "\n");
    struct finding *finding = add_finding(
        "failure", 0, format_text("The run failed%s%.*s", length > 0 ? ": " : "", length, failure));

    if (results->was_stopped)
        append(&finding->text,
               "There is no prediction. Every time and share here is of the %s that ran before it "
               "was stopped.",
               words_seconds(results->seconds).text);
    else
        append(&finding->text, "Every rank has ended, but perhaps with its work undone. The times "
                               "here are of the run as it went.");
    put_last_first();
}

static void praise(void)
{
    bool communicates = results->total.bytes_sent > 0 || used_links.count > 0;
    const char *title = results->rank_count == 1 ? "One rank, which mostly computes"
                        : communicates           ? "The ranks work well together"
                                                 : "The ranks have even work";

    if (results->seconds > 0 && results->efficiency.parallel >= EFFICIENT)
        append(&add_finding("efficient", 0, duplicate_text(title))->text, "%s computes for %s.",
               results->rank_count == 1 ? "It" : "The average rank",
               of_the_run(results->computing.mean).text);
}

struct roster findings_from(const struct results *all)
{
    results = all;
    find_imbalance();
    find_file_access();
    find_call_overhead();
    find_serialisation();
    /* A link that is named explains the transfers, and stays above them. */
    bool blames_link = find_links();
    if (blames_link)
        sort_from(0);
    find_transfers();
    if (!blames_link)
        sort_from(0);
    if (findings.count == 0 && !results->failure)
        praise();

    size_t first_symptom = findings.count;
    find_waits(LATE_SENDER, "late_sender", "Late senders", "waits for a send to be posted");
    find_waits(LATE_RECEIVER, "late_receiver", "Late receivers",
               "waits for a receive to be posted");
    find_waits(LATE_TO_COLLECTIVE, "collective_wait", "Waits at collectives",
               "waits for others to enter a collective");
    find_waits(WINDOW_WAIT, "window_wait", "Waits on windows", "waits for another's epoch or lock");
    find_waits(POLLING, "polling", "Polling", "tests and probes");
    sort_from(first_symptom);
    find_hot_spot();
    add_remarks();
    if (steps_outcome.is_cut_short)
        explain_cut();
    if (results->failure)
        explain_failure();
    return findings;
}
