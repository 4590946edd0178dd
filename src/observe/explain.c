#include "observe/explain.h"

#include "base/memory.h"
#include "base/message.h"
#include "engine/context.h"
#include "mpi/core/observers.h"
#include "observe/analysis/links.h"
#include "observe/analysis/state.h"
#include "observe/analysis/summary.h"
#include "observe/analysis/wording.h"
#include "observe/functions/functions.h"
#include "observe/journal/scribe.h"
#include "observe/program_inputs.h"
#include "observe/report/report.h"
#include "observe/traces/trace.h"
#include "process/life.h"
#include "settings/settings.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

static char *command;
static bool is_on;

static bool is_tracing(void)
{
    return settings.tracing && settings.trace_format != TRACE_TIME_INDEPENDENT;
}

static bool write_all(void)
{
    message_before_stop = NULL;

    /* The program may have chosen a decimal comma. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    locale_t programs = uselocale(plain);
    const struct results *results = functions_gather_with_results();
    bool is_written = true;

    make_printable(command);
    if (settings.analyze && !results->was_stopped) {
        summary_print(results);
        functions_print();
    }
    if (settings.report_file)
        is_written &= report_write(results, command);
    if (is_tracing() && !results->was_stopped)
        is_written &= trace_write(results, command);
    uselocale(programs);
    if (plain)
        freelocale(plain);
    return is_written;
}

static bool write_at_end(void)
{
    scribe_finish();
    return write_all();
}

static void write_until_failure(void *unused)
{
    (void)unused;
    scribe_finish();
    results_stop_short();
    write_all();
}

/* Another thread or process has no steady view of the ranks, and leaves the old report. */
static void report_failure(int status)
{
    struct process *self = process_running();

    (void)status;
    if (!on_simulation_thread || !scribe_has_met_a_rank())
        return;
    if (process_current)
        process_current->in_program = false;
    if (self && process_is_on_own_stack(self))
        context_call_with_room(write_until_failure, NULL);
    else
        write_until_failure(NULL);
}

static char *join(int count, char **words)
{
    size_t size = 1;

    for (int i = 0; i < count; i++)
        size += strlen(words[i]) + 1;

    char *text = allocate_zeroed(size, 1);
    char *end = text;
    for (int i = 0; i < count; i++)
        end = stpcpy(stpcpy(end, i > 0 ? " " : ""), words[i]);
    return text;
}

void explain_start(int argc, char **argv)
{
    program_inputs_claim(argc, argv);
    if (settings.trace_file && !settings.tracing)
        warn("no trace is written to %.200s without -trace, -trace-ti or -trace-format",
             settings.trace_file);
    if (!settings.analyze && !settings.report_file && !is_tracing())
        return;
    is_on = true;
    wording_start();
    analysis_start();
    command =
        settings.replay_file ? format_text("-replay %s", settings.replay_file) : join(argc, argv);
    if (settings.report_file) {
        report_start();
        message_before_stop = report_failure;
    }
    if (is_tracing())
        trace_start();
    links_start();
    scribe_start();
    observers_add(&(struct observer){.job_ended = write_at_end});
    if (settings.analyze || settings.report_file)
        functions_start();
}

long explain_latest_region(int rank)
{
    if (!is_on)
        return 0;

    const struct caller caller = caller_of(rank_at(rank));
    return profile_of_caller(&caller)->last_region->id;
}
