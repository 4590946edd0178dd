#include "observe/report/data.h"

#include "base/memory.h"
#include "observe/analysis/findings.h"
#include "observe/analysis/links.h"
#include "observe/analysis/wording.h"
#include "observe/files/json_stream.h"
#include "observe/functions/functions.h"
#include "observe/report/pairs.h"
#include "observe/report/timeline.h"
#include "process/image/real.h"
#include "settings/settings.h"
#include "steps/steps.h"

#include <stdlib.h>
#include <sys/param.h>
#include <time.h>

enum {
    REPORT_VERSION = 1,
    MOST_LINKS_LISTED = 64,
    MOST_PATH_LINES = 200
};

static json_t *list_of(const struct roster *roster, size_t most,
                       json_t *(*describe)(const void *item))
{
    json_t *list = json.array();

    for (size_t i = 0; i < MIN(roster->count, most); i++)
        json.append(list, describe(roster->items[i]));
    return list;
}

static void write_real(const char *key, double number)
{
    stream_key(key);
    stream_real(number);
}

static void write_count(const char *key, double count)
{
    stream_key(key);
    stream_integer((int64_t)count);
}

/* The first six parts add up to the time in MPI. The last two say more of `other`. */
static void write_times(const struct tally *tally)
{
    const double *seconds = tally->seconds;

    write_count("calls", (double)tally->calls);
    write_real("mpi_seconds", tally_in_mpi(tally));
    write_real("late_sender", seconds[LATE_SENDER]);
    write_real("late_receiver", seconds[LATE_RECEIVER]);
    write_real("collective_wait", seconds[LATE_TO_COLLECTIVE]);
    write_real("transfer", seconds[TRANSFER]);
    write_real("polling", seconds[POLLING]);
    write_real("other", seconds[OTHER_MPI] + seconds[WINDOW_WAIT] + seconds[FILE_ACCESS]);
    write_real("window_wait", seconds[WINDOW_WAIT]);
    write_real("file_access", seconds[FILE_ACCESS]);
}

static void write_tally(const struct tally *tally)
{
    write_times(tally);
    write_count("bytes_sent", tally->bytes_sent);
    write_count("bytes_received", tally->bytes_received);
    write_count("bytes_written", tally->bytes_written);
    write_count("bytes_read", tally->bytes_read);
}

static void write_objects(const char *key, const struct roster *roster,
                          void (*write_members)(const void *item))
{
    stream_open(key, '[');
    for (size_t i = 0; i < roster->count; i++) {
        stream_open(NULL, '{');
        write_members(roster->items[i]);
        stream_close('}');
    }
    stream_close(']');
}

static json_t *spread_json(struct spread spread)
{
    return json.pack("{sf sf sf sf si si}", "total", spread.total, "minimum", spread.least,
                     "maximum", spread.most, "average", spread.mean, "rank_of_minimum",
                     spread.rank_of_least, "rank_of_maximum", spread.rank_of_most);
}

static json_t *finding_json(const void *item)
{
    const struct finding *finding = item;

    return json.pack("{ss ss ss sf}", "kind", finding->kind, "title",
                     make_printable(finding->title), "text", make_printable(finding->text),
                     "seconds", finding->seconds);
}

static void write_function(const void *item)
{
    const struct function_profile *function = item;

    stream_members(json.pack("{ss}", "name", function->name));
    write_tally(&function->tally);
}

static void write_site(const void *item)
{
    const struct site *site = item;
    const struct place *place = site->place;

    stream_members(json.pack("{ss ss ss ss si}", "name", site->name, "place", place->label,
                             "function", place->function, "file", place->file, "line",
                             place->line));
    write_tally(&site->tally);
}

static json_t *region_json(const void *item)
{
    const struct region *region = item;
    const struct region *copy = region;
    json_t *ids = json.array();

    do {
        json.append(ids, json.pack("I", (json_int_t)copy->id));
        copy = copy->next_copy;
    } while (copy);
    return json.pack(
        "{ss ss so? sI so sf so}", "place", region->label, "function", region->function, "hottest",
        region->hottest ? json.pack("{ss ss}", "function", region->hottest->function, "place",
                                    region->hottest->label)
                        : NULL,
        "visits", (json_int_t)region->visits, "seconds", spread_json(region_spread(region)),
        "on_critical_path", region->account.on_path, "trace_ids", ids);
}

static void write_link(struct used_link *link, double seconds)
{
    series_reach(&link_loads, seconds);
    series_settle(&link_loads);
    stream_open(NULL, '{');
    stream_members(json.pack("{ss sf sf sb sI sI sf sf sf}", "name", used_link_name(link),
                             "bandwidth", link->bandwidth, "latency", link->latency, "is_loopback",
                             link->is_loopback, "messages", (json_int_t)link->messages, "bytes",
                             (json_int_t)link->bytes, "busy_seconds", used_link_seconds(link),
                             "on_critical_path", link->account.on_path, "bin_seconds",
                             link_loads.width));
    stream_open("bytes_by_bin", '[');
    for (size_t i = 0; (double)i * link_loads.width < seconds; i++)
        stream_integer((int64_t)link_loads.bins[i][link->line]);
    stream_close(']');
    stream_close('}');
}

/* The busiest, and those that matter to the critical path though they are not. */
static void write_links(const struct results *results)
{
    write_count("link_count", (double)used_links.count);
    stream_open("links", '[');
    for (size_t i = 0; i < used_links.count; i++) {
        struct used_link *link = used_links.items[i];
        if (i < MOST_LINKS_LISTED || link->account.on_path * MOST_LINKS_LISTED > results->seconds)
            write_link(link, results->seconds);
    }
    stream_close(']');
}

static void write_rank(const void *item)
{
    const struct rank_profile *profile = item;

    stream_members(
        json.pack("{ss}", "host", words_host(process_at(profile->actor.rank)->cpu->host).text));
    write_real("elapsed", profile_elapsed(profile));
    write_real("computing", profile->tally.seconds[COMPUTING]);
    write_tally(&profile->tally);
}

static void write_thread(const void *item)
{
    const struct rank_profile *profile = item;

    write_count("rank", profile->actor.rank);
    write_count("thread", profile->actor.thread);
    write_real("elapsed", profile_elapsed(profile));
    write_real("computing", profile->tally.seconds[COMPUTING]);
    write_real("thread_wait", profile->tally.seconds[THREAD_WAIT]);
    write_times(&profile->tally);
}

static const char *const path_kinds[PATH_KINDS] = {
    [PATH_COMPUTING] = "computing", [PATH_NETWORK] = "network", [PATH_IN_CALL] = "in_call"};

static json_t *path_line_json(const void *item)
{
    const struct path_line *line = item;
    char *label = path_line_label(line);
    json_t *object =
        json.pack("{ss ss ss sf}", "kind", path_kinds[line->kind], "place", label, "function",
                  line->region ? line->region->function : line->site->place->function, "seconds",
                  line->seconds);

    free(label);
    return object;
}

static void write_path(const struct results *results)
{
    stream_open("critical_path", '{');
    stream_members(
        json.pack("{so}", "lines", list_of(&results->path_lines, MOST_PATH_LINES, path_line_json)));
    for (int kind = 0; kind < PATH_KINDS; kind++)
        write_real(path_kinds[kind], results->path_seconds[kind]);
    stream_open("segments", '[');
    for (size_t i = 0; i < results->segment_count; i++) {
        const struct path_segment *segment = &results->segments[i];

        stream_open(NULL, '[');
        stream_integer(segment->rank);
        stream_date(segment->start);
        stream_date(segment->end);
        stream_boolean(segment->is_network);
        stream_integer(segment->thread);
        stream_close(']');
    }
    stream_close(']');
    stream_close('}');
}

/* The real one, whatever the ranks are told. */
static json_t *date_json(void)
{
    char text[sizeof "-2147483648-12-31T23:59:59Z"];
    struct timespec now;
    struct tm parts;

    REAL(clock_gettime)(CLOCK_REALTIME, &now);
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now.tv_sec, &parts));
    return json.pack("s", text);
}

static json_t *head_json(const struct results *results, const char *command)
{
    char *platform = make_line(settings.platform ? settings.platform : "default");
    json_t *head =
        json.pack("{ss si so ss ss si sf sf s{sf sf sf sf}}", "format", "orrery-report", "version",
                  REPORT_VERSION, "date", date_json(), "command", command, "platform", platform,
                  "rank_count", results->rank_count, "simulated_seconds", results->seconds,
                  "ideal_network_seconds", results->ideal_seconds, "scales", "bandwidth",
                  settings.bandwidth_scale, "latency", settings.latency_scale, "speed",
                  settings.speed_scale, "link", settings.scaled_link ? settings.link_scale : 1.0);

    free(platform);
    return head;
}

/* All else in the report is of the part that ran. */
static void add_steps(json_t *data, const struct results *results)
{
    const struct steps_outcome *steps = &steps_outcome;
    const struct forecast *forecast = &steps->forecast;
    double seconds = steps->predicted_seconds;
    char *marker = make_line(steps->marker);

    json.set(data, "simulated_seconds", json.pack("f", seconds));
    json.set(data, "ideal_network_seconds", json.pack("n"));
    json.set(data, "cut_short",
             json.pack("{ss sI sI sI sI sf sf s[ff] sf sf}", "step", marker, "steps",
                       (json_int_t)steps->total, "steps_run", (json_int_t)steps->run, "warm_up",
                       (json_int_t)forecast->warm_up, "period", (json_int_t)forecast->period,
                       "set_up_seconds", steps->set_up_seconds, "step_seconds", forecast->mean,
                       "interval", seconds - forecast->margin, seconds + forecast->margin,
                       "analysed_seconds", results->seconds, "ideal_network_seconds",
                       results->ideal_seconds));
    free(marker);
}

/* A job that was stopped has predicted nothing. */
static void add_failure(json_t *data, const struct results *results)
{
    char *text = duplicate_text(results->failure);
    json_t *lines = json.array();

    for (char *rest = text, *line; (line = strsep(&rest, "\n"));)
        if (*line)
            json.append(lines, json.pack("s", make_printable(line)));
    free(text);
    json.set(data, "failure",
             json.pack("{so sb sf}", "lines", lines, "was_stopped", results->was_stopped,
                       "analysed_seconds", results->seconds));
    if (!results->was_stopped)
        return;
    json.set(data, "simulated_seconds", json.pack("n"));
    json.set(data, "ideal_network_seconds", json.pack("n"));
}

static json_t *conclusions_json(const struct results *results, const char *command)
{
    const struct efficiencies *efficiency = &results->efficiency;
    json_t *data = head_json(results, command);

    if (steps_outcome.is_cut_short)
        add_steps(data, results);
    if (results->failure)
        add_failure(data, results);
    json.set(data, "findings", list_of(&results->findings, SIZE_MAX, finding_json));
    json.set(data, "efficiency",
             json.pack("{sf sf sf sf}", "parallel", efficiency->parallel, "load_balance",
                       efficiency->load_balance, "serialisation", efficiency->serialisation,
                       "transfer", efficiency->transfer));
    json.set(data, "elapsed", spread_json(results->elapsed));
    json.set(data, "computing", spread_json(results->computing));
    json.set(data, "regions", list_of(&regions, SIZE_MAX, region_json));
    functions_add_to_report(data);
    return data;
}

bool report_data_write(FILE *file, const struct results *results, const char *command)
{
    stream_start(file, results->seconds);
    stream_open(NULL, '{');
    stream_members(conclusions_json(results, command));
    stream_open("total", '{');
    write_tally(&results->total);
    stream_close('}');
    write_objects("ranks",
                  results->rank_count <= MOST_RANKS_LISTED ? &profiles : &(struct roster){0},
                  write_rank);
    write_real("thread_seconds", results->thread_seconds);
    write_objects(
        "threads",
        &(struct roster){results->threads.items, MIN(results->threads.count, MOST_RANKS_LISTED), 0},
        write_thread);
    write_objects("functions", &results->functions, write_function);
    write_objects("call_sites", &sites, write_site);
    write_links(results);
    write_path(results);
    pairs_write();
    timeline_write(results->seconds);
    stream_close('}');
    return stream_end();
}
