/* The lines of one-sided calls. A window is known by its context, which its members share. */
#include "base/message.h"
#include "mpi/core/news.h"
#include "mpi/rma/win.h"
#include "replay/record/recording.h"
#include "settings/settings.h"

#include <math.h>

enum {
    /* So many fetches of one value in a row, and then another, are taken for a loop that waits. */
    FETCHES_OF_A_WAIT = 8
};

static void begin_line(const struct win *win, const char *action)
{
    recording_begin_line(win->owner, FOR_ALL, action);
    line_number(win->window->context);
}

static void watch_fetches(const struct win *win)
{
    static bool has_warned;
    struct recording *recording = recording_of(win->owner);

    if (win->spin.fetches_in_vain) {
        recording->vain_fetches++;
        return;
    }
    if (recording->vain_fetches >= FETCHES_OF_A_WAIT && !has_warned) {
        warn("rank %d seems to wait by reading another's window in a loop. A replay makes as many "
             "turns on any platform",
             win->owner->process.index);
        has_warned = true;
    }
    recording->vain_fetches = 0;
}

static void on_access(const struct window_access *access)
{
    const struct rank *self = access->win->owner;
    struct traced_type type = traced_type_of(access->base);

    if (access->bytes_fetched > 0 && access->target != win_rank(access->win))
        watch_fetches(access->win);
    recording_write_packing(self);
    recording_of(self)->last_look = (struct last_look){0};
    begin_line(access->win, trace_access_names[access->kind]);
    line_number(access->target);
    line_number(access->elements * type.scale);
    line_number(type.number);
    if (access->replaces)
        line_option(OPTION_REPLACE, true);
    if (access->kind == ACCESS_FETCH_AND_ACCUMULATE && access->bytes_sent == 0)
        line_option(OPTION_NO_OP, true);
    if (access->request)
        line_option(OPTION_ID, requests_track_other(self, access->request, FOR_ALL, false));
    line_end();
}

/* A loop that ends with a write to the rank's memory is a wait for as many writes. */
static void on_look(struct rank *self, const void *errand)
{
    const struct win *win = CONTAINER_OF(errand, struct win, spin);
    struct recording *recording = recording_of(self);
    bool has_news = recording->looked_at == win && recording->turn_was_idle &&
                    recording->writes_seen != win->spin.writes;

    recording_hold_back(self, self->process.thread.clock - recording->call_start);
    recording->looks_at = win;
    recording->writes_seen = win->spin.writes;
    if (!has_news)
        return;
    recording_found(self, win->spin.last_write);
    line_begin(self->process.index, FOR_ALL, "win_await");
    line_number(win->window->context);
    line_number((long long)win->spin.writes);
    line_end();
}

/* One that only repeats the call before, and waits for nothing, is a turn of a loop. */
static bool is_mere_look(const struct window_news *news)
{
    struct recording *recording = recording_of(news->win->owner);
    struct last_look last = recording->last_look;
    bool flushes = news->step == WINDOW_FLUSHED || news->step == WINDOW_FLUSHED_LOCALLY;

    if (news->step == WINDOW_SYNCED)
        return true;
    recording->last_look = (struct last_look){news->win, news->step, news->target};
    if (!recording->looks_at)
        return false;
    if (flushes && last.win == news->win && last.step == (int)news->step &&
        last.target == news->target)
        return true;
    /* A replay of the call pays for its look. */
    recording->unwritten_polls = fmax(recording->unwritten_polls - settings.window_look_time, 0);
    return false;
}

static void on_step(const struct window_news *news)
{
    const struct rank *self = news->win->owner;
    const struct recording *recording = recording_of(self);

    if (is_mere_look(news))
        return;
    if (news->step == WINDOW_WAITED && recording->is_polling)
        recording_found(self, self->process.thread.clock);
    begin_line(news->win, trace_window_steps[news->step]);
    line_number(news->target);
    line_number(news->is_exclusive);
    line_number(news->assertion);
    if (news->step == WINDOW_POSTED || news->step == WINDOW_STARTED)
        collectives_write_group(news->group);
    if (news->step == WINDOW_CREATED && recording->parent_comm > 0)
        line_option(OPTION_COMM, recording->parent_comm);
    line_end();
}

void record_windows(struct observer *observer)
{
    observer->window_accessed = on_access;
    observer->window_synchronised = on_step;
    observer->errand_polled = on_look;
}
