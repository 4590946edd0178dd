/* Each run has a process of its own to watch and record it, which outlives a killed sweep. */
#include "commands/orrery/common/child.h"
#include "commands/orrery/sweep/run.h"

#include "base/memory.h"
#include "base/message.h"
#include "commands/orrery/sweep/outcome.h"
#include "commands/orrery/sweep/signals.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

struct pool {
    pid_t *watchers;
    size_t busy, done;
    bool is_closing;
};

static void start_watcher(struct pool *pool, const struct sweep *sweep, size_t run, double timeout)
{
    pid_t watcher = fork_dependant(SIGTERM);

    if (watcher == 0)
        stop(run_one(sweep, run, timeout) ? EXIT_FAILURE : EXIT_SUCCESS);
    pool->watchers[pool->busy++] = watcher;
}

/* A watcher fails for what would stop the next too, such as a full disk. A failed run is not that.
 */
static void reap(struct pool *pool)
{
    for (size_t i = pool->busy; i-- > 0;) {
        int status = 0;

        if (waitpid(pool->watchers[i], &status, WNOHANG) == 0)
            continue;
        pool->watchers[i] = pool->watchers[--pool->busy];
        pool->is_closing |= status != 0;
        pool->done++;
    }
}

int run_all(const struct sweep *sweep, size_t jobs, double timeout)
{
    json_t *runs = runs_left(sweep);
    size_t count = json_array_size(runs);
    size_t total = sweep->campaign.run_count;
    size_t width = jobs ? jobs : core_count();
    struct pool pool = {.watchers = allocate(width, sizeof(pid_t))};
    int stop_signal = 0;

    say("orrery: %zu of %zu runs to do, up to %zu at a time", count, total, width);
    share_cores(count < width ? count : width);
    for (size_t next = 0;;) {
        while (!pool.is_closing && next < count && pool.busy < width)
            start_watcher(&pool, sweep, json_integer_value(json_array_get(runs, next++)), timeout);
        if (pool.busy == 0)
            break;
        if (isatty(STDERR_FILENO))
            say_in_passing("orrery: %zu of %zu runs finished", total - count + pool.done, total);

        int number = signals_wait(INFINITY);
        if (number != SIGCHLD) {
            stop_signal = number;
            pool.is_closing = true;
            for (size_t i = 0; i < pool.busy; i++)
                kill(pool.watchers[i], SIGTERM);
        }
        reap(&pool);
    }
    erase_passing_line();
    free(pool.watchers);
    json_decref(runs);
    return stop_signal;
}
