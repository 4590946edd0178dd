#include "check/strict/lull.h"

#include "compute/polling/look.h"
#include "mpi/core/wait.h"

#include <math.h>

/* Ranks that poll or that talk among themselves may never come to rest. */
enum {
    MOST_DELAYS = 1 << 14,
    MOST_DELAYS_WITHOUT_NEWS = 64
};

/* Seconds. What is due later than this after every rank's clock may be a watchdog's timer. */
static const double LONGEST_SILENCE = 0.1;

static struct list line = {&line, &line};
static struct event next_look;
static int delays, delays_without_news;

static bool is_in_reach(double date)
{
    static double latest_clock;

    latest_clock = fmax(latest_clock, engine_now);
    for (size_t i = 0; i < process_count() && date > latest_clock + LONGEST_SILENCE; i++)
        latest_clock = fmax(latest_clock, process_at(i)->thread.clock);
    return date <= latest_clock + LONGEST_SILENCE;
}

static bool is_worth_waiting_for(double date)
{
    static uint64_t news;

    delays_without_news = pollers_exist && news == poll_news ? delays_without_news + 1 : 0;
    news = poll_news;
    return date < INFINITY && ++delays < MOST_DELAYS &&
           delays_without_news < MOST_DELAYS_WITHOUT_NEWS && is_in_reach(date);
}

static void fire_all(void)
{
    struct list due;

    /* Those that wait again do so for the next lull. */
    list_append(&line, &due);
    list_remove(&line);
    list_init(&line);
    while (!list_is_empty(&due)) {
        struct lull_waiter *waiter = CONTAINER_OF(due.next, struct lull_waiter, in_line);
        void (*fire)(struct lull_waiter *) = waiter->fire;

        list_remove(&waiter->in_line);
        waiter->fire = NULL;
        fire(waiter);
    }
}

static void look(struct event *event);

/* By way of an ordinary event, so that the threads which are ready run first. */
static void look_last(struct event *event)
{
    event_schedule_last(event, look);
}

static void look(struct event *event)
{
    double next = engine_next_date();

    if (is_worth_waiting_for(next))
        event_schedule(event, next, look_last);
    else
        fire_all();
}

void lull_schedule(struct lull_waiter *waiter, void (*fire)(struct lull_waiter *waiter))
{
    if (waiter->fire)
        return;
    if (list_is_empty(&line)) {
        delays = delays_without_news = 0;
        event_schedule(&next_look, engine_now, look_last);
    }
    waiter->fire = fire;
    list_append(&line, &waiter->in_line);
}

struct sleeper {
    struct request request;
    struct lull_waiter waiter;
};

static void wake(struct lull_waiter *waiter)
{
    request_complete(&CONTAINER_OF(waiter, struct sleeper, waiter)->request);
}

void lull_await(struct rank *self)
{
    static const struct request_kind kind = {.is_unobserved = true};
    struct sleeper sleeper = {0};

    request_init(&sleeper.request, &kind, self, NULL);
    lull_schedule(&sleeper.waiter, wake);
    request_run(&sleeper.request, MPI_STATUS_IGNORE);
}
