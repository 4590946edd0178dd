/* The start and the end of a recording, and the time that ranks spend outside messages. */
#include "replay/record/recorder.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/message.h"
#include "compute/polling/look.h"
#include "mpi/core/fatal.h"
#include "observe/analysis/polling.h"
#include "observe/explain.h"
#include "observe/files/job_output.h"
#include "replay/record/files.h"
#include "replay/record/recording.h"
#include "settings/settings.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>

enum treatment {
    ORDINARY,
    INITIALISES,
    FINALISES,
    FLUSHES,
    SHADOWED,
    MAKES_WINDOW,
    OPAQUE,
    REFUSED
};

/* The first that matches counts. */
static const struct {
    const char *pattern;
    enum treatment treatment;
} treatments[] = {
    {"MPI_Init?(_thread)", INITIALISES},
    {"MPI_Finalize", FINALISES},
    {"MPI_@(Buffer_detach|Buffer_flush|*_detach_buffer|*_flush_buffer)?(_c)", FLUSHES},
    {"MPI_File_@(iread*|iwrite*|*_begin*)", ORDINARY},
    {"MPI_File_*", SHADOWED},
    {"MPI_Win_@(create|allocate)?(_shared|_dynamic)?(_c)", MAKES_WINDOW},
    {"MPI_Win_@(fence|free)", OPAQUE},
    {"MPI_@(Grequest_start|*iflush*)", REFUSED},
    {"MPI_Comm_@(spawn*|accept|connect|join)", REFUSED},
};

static struct recording *recordings;
static size_t recording_count;

/* Names are constants, so their addresses tell them apart. */
static enum treatment treatment_of(const char *name)
{
    static struct map known;
    void **slot = map_slot(&known, &name, sizeof name);

    for (size_t i = 0; !*slot && i < LENGTH_OF(treatments); i++) {
        if (fnmatch(treatments[i].pattern, name, FNM_EXTMATCH) == 0)
            *slot = (void *)&treatments[i].treatment;
    }
    if (!*slot) {
        static const enum treatment ordinary = ORDINARY;
        *slot = (void *)&ordinary;
    }
    return *(const enum treatment *)*slot;
}

struct recording *recording_of(const struct rank *self)
{
    return &recordings[self->process.index];
}

static void write_sleep(const struct rank *self, double seconds)
{
    const double rounding = 1e-12;

    /* A sleep lasts at least the precision. */
    if (seconds < fmax(settings.time_precision / 2, rounding))
        return;
    line_begin(self->process.index, FOR_ALL, "sleep");
    line_amount(seconds);
    line_end();
}

static void end_polling(const struct rank *self)
{
    struct recording *recording = recording_of(self);

    write_sleep(self, recording->unwritten_polls);
    recording->unwritten_polls = 0;
    recording->is_polling = false;
    recording->has_found = false;
}

off_t recording_begin_line(const struct rank *self, enum visibility visibility, const char *action)
{
    end_polling(self);
    return line_begin(self->process.index, visibility, action);
}

void recording_found(const struct rank *self, double date)
{
    struct recording *recording = recording_of(self);

    recording->unwritten_polls =
        fmin(recording->unwritten_polls, self->process.thread.clock - date);
    recording->has_found = true;
}

static void on_poll(struct rank *self, int kind, long failures, double seconds)
{
    struct recording *recording = recording_of(self);

    /* The first poll of a loop is made on any machine. */
    if (recording->is_polling) {
        recording->unwritten_polls += seconds;
    } else if (failures > 0) {
        write_sleep(self, seconds);
    } else {
        line_begin(self->process.index, FOR_US, "poll");
        line_number(kind);
        line_end();
    }
    recording->shortest_poll =
        recording->is_polling ? fmin(recording->shortest_poll, seconds) : seconds;
    recording->is_polling = true;
}

static void skip_work(const struct rank *self)
{
    recording_of(self)->flops_written = self->process.flops_done;
    recording_of(self)->sleep_written = self->process.seconds_slept;
}

void recording_hold_back(const struct rank *self, double seconds)
{
    struct recording *recording = recording_of(self);

    recording->unwritten_polls += seconds;
    recording->shortest_poll =
        recording->is_polling ? fmin(recording->shortest_poll, seconds) : seconds;
    recording->is_polling = true;
    skip_work(self);
}

static void write_work(const struct rank *self, long region)
{
    struct recording *recording = recording_of(self);
    double flops = self->process.flops_done - recording->flops_written;

    if (flops > 0) {
        line_begin(self->process.index, FOR_ALL, "compute");
        line_amount(flops);
        /* What was charged without being measured counts in a replay that measures nothing too. */
        if (!settings.simulate_computation)
            line_option(OPTION_DECLARED, true);
        if (region > 0)
            line_option(OPTION_REGION, region);
        line_end();
    }
    write_sleep(self, self->process.seconds_slept - recording->sleep_written);
    skip_work(self);
}

static void write_burst(const struct rank *self)
{
    struct recording *recording = recording_of(self);
    const struct process *process = &self->process;
    double seconds = (process->flops_done - recording->flops_written) / process->cpu->spec->speed;
    double slept = process->seconds_slept - recording->sleep_written;

    /* The loop's own code, if that is all, is part of its wait. */
    recording->turn_was_idle =
        turn_is_idle(seconds, slept, recording->is_polling ? recording->shortest_poll : 0) &&
        !look_record(process).works;
    if (recording->is_polling && recording->turn_was_idle) {
        recording->unwritten_polls += seconds + slept;
        skip_work(self);
    }
    write_work(self, explain_latest_region(self->process.index));
}

void recording_write_packing(const struct rank *self)
{
    write_work(self, 0);
}

static void write_action(const struct rank *self, enum visibility visibility, const char *action)
{
    recording_begin_line(self, visibility, action);
    line_end();
}

static void on_call(struct rank *self, const char *name, uintptr_t site)
{
    struct recording *recording = recording_of(self);
    enum treatment treatment = treatment_of(name);

    (void)site;
    if (treatment == REFUSED || self->caller->number != 0) {
        complain("rank %d called %s%s, which a time-independent trace cannot express",
                 self->process.index, name, self->caller->number ? " from a second thread" : "");
        job_on_fatal(&self->process, EXIT_FAILURE);
    }
    if (self->caller != &self->main_thread) {
        complain(
            "rank %d called %s from a second thread, which a time-independent trace cannot express",
            self->process.index, name);
        job_on_fatal(&self->process, EXIT_FAILURE);
    }
    write_burst(self);
    recording->call_name = name;
    recording->call_start = self->process.thread.clock;
    recording->makes_window = treatment == MAKES_WINDOW;
    recording->is_opaque = treatment == OPAQUE || recording->makes_window;
    recording->is_shadowed = treatment == SHADOWED;
    recording->looked_at = recording->looks_at;
    recording->looks_at = NULL;
}

static void write_shadow(const struct rank *self, double seconds)
{
    if (seconds <= 0)
        return;
    recording_begin_line(self, FOR_ALL, "sleep");
    line_amount(seconds);
    line_option(OPTION_SHADOW, true);
    line_end();
}

static void on_call_end(struct rank *self)
{
    struct recording *recording = recording_of(self);
    double seconds = self->process.thread.clock - recording->call_start;

    if (recording->has_found)
        end_polling(self);
    switch (treatment_of(recording->call_name)) {
    case INITIALISES:
        /* A replay sleeps for smpi/init by itself. */
        skip_work(self);
        write_action(self, FOR_ALL, "init");
        break;
    case FINALISES:
        requests_write_leftovers(self);
        write_action(self, FOR_ALL, "finalize");
        break;
    case FLUSHES:
        write_action(self, FOR_US, "flush");
        break;
    case SHADOWED:
        write_shadow(self, seconds);
        break;
    default:
        break;
    }
}

static void on_pstate(struct rank *self, uint32_t pstate)
{
    write_work(self, 0);
    recording_begin_line(self, FOR_ALL, "pstate");
    line_number(pstate);
    line_end();
}

static void on_rank_end(struct rank *self)
{
    write_burst(self);
    requests_write_leftovers(self);
    end_polling(self);
}

static bool on_job_end(void)
{
    for (size_t rank = 0; rank < recording_count; rank++)
        write_action(rank_at((int)rank), FOR_US, "end");
    trace_files_close(settings.trace_in_one_file);
    recording_count = 0;
    return true;
}

void recorder_start(size_t rank_count)
{
    static struct observer observer = {
        .call_begun = on_call,
        .call_ended = on_call_end,
        .rank_ended = on_rank_end,
        .polled = on_poll,
        .pstate_set = on_pstate,
        .job_ended = on_job_end,
    };

    if (!settings.tracing || settings.trace_format != TRACE_TIME_INDEPENDENT)
        return;
    trace_files_open(output_trace_name("smpi_simgrid.txt"), (int)rank_count);
    recordings = allocate_zeroed(rank_count, sizeof *recordings);
    recording_count = rank_count;
    for (size_t rank = 0; rank < rank_count; rank++) {
        list_init(&recordings[rank].pending);
        line_begin((int)rank, FOR_US, "version");
        line_number(TRACE_VERSION);
        line_number((long long)rank_count);
        line_end();
    }
    record_requests(&observer);
    record_messages(&observer);
    record_windows(&observer);
    record_errands(&observer);
    record_collectives(&observer);
    observers_add(&observer);
}
