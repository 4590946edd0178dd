#include "replay/play/replay.h"

#include "base/message.h"
#include "compute/burst.h"
#include "mpi/calls/environment.h"
#include "mpi/core/observers.h"
#include "process/life.h"
#include "replay/play/player.h"
#include "settings/settings.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static struct map scaled_regions;

static void read_scaled_regions(void)
{
    const char *rest = settings.scaled_regions;

    while (rest && *rest) {
        char *end = NULL;
        long long region = strtoll(rest, &end, 10);
        if (region <= 0 || (*end && *end != '+'))
            die("orrery/scaled-regions takes numbers joined by +, not '%.200s'",
                settings.scaled_regions);
        *map_slot(&scaled_regions, &region, sizeof region) = &scaled_regions;
        rest = end + (*end == '+');
    }
}

void replay_prepare(void)
{
    size_t ranks = source_open(settings.replay_file);

    if (settings.rank_count != 0 && settings.rank_count != ranks)
        die("%s is a trace of %zu ranks, and cannot be replayed on %zu", settings.replay_file,
            ranks, settings.rank_count);
    settings.rank_count = ranks;
    read_scaled_regions();
    /* Types are lost in a trace, so ranks would seem to disagree on them. */
    settings_parse("orrery/mismatch:ignore");
}

static void begin_call(struct player *player, const char *name)
{
    player->call = (struct call){.name = name};
    player->is_in_call = true;
    player->self->caller->call = &player->call;
    OBSERVE(call_begun(player->self, name, 0));
}

static void end_call(struct player *player)
{
    if (!player->is_in_call)
        return;
    OBSERVE(call_ended(player->self));
    player->is_in_call = false;
    player->self->caller->call = NULL;
}

void player_enter(struct player *player, const struct action *action, const char *call)
{
    action_finish(action);
    begin_call(player, call);
}

void player_check(struct player *player, const struct action *action, int error)
{
    if (error)
        source_refuse(action->rank, "%s", error_record(player->self, error));
}

/* Not by MPI_Init, where the ranks would have to meet. */
struct comm *player_world(struct player *player)
{
    if (!player->self->world)
        comm_make_world(player->self);
    return player->self->world;
}

static void play_init(struct player *player, struct action *action)
{
    if (player->self->world)
        source_refuse(action->rank, "'init' must come once, before any message");
    /* Any field says that counts with no type are of doubles. */
    if (action_has_field(action))
        player->usual_type = datatype_of(MPI_DOUBLE);
    begin_call(player, "MPI_Init");
    mpi_init(player->self);
}

static void finalize(struct player *player)
{
    begin_call(player, "MPI_Finalize");
    requests_conclude(player);
    if (player->self->phase == AFTER_INIT)
        mpi_finalize(player->self);
}

static void play_finalize(struct player *player, struct action *action)
{
    action_finish(action);
    finalize(player);
}

static void play_compute(struct player *player, struct action *action)
{
    double flops = action_amount(action, "a number of flops");
    long long region = action->options[OPTION_REGION];

    action_finish(action);
    if (region && map_get(&scaled_regions, &region, sizeof region))
        flops /= settings.region_scale;
    if (settings.simulate_computation || action->options[OPTION_DECLARED])
        burst_charge(&player->self->process, flops);
}

static void play_sleep(struct player *player, struct action *action)
{
    double seconds = action_amount(action, "a number of seconds");

    action_finish(action);
    if (!action->options[OPTION_SHADOW])
        process_delay(&player->self->process, seconds);
}

static void play_pstate(struct player *player, struct action *action)
{
    struct process *process = &player->self->process;
    const struct host_spec *host = process->cpu->spec;
    uint32_t pstate = (uint32_t)action_integer(action, "a pstate", 0, host->pstate_count - 1);

    action_finish(action);
    if (host->pstates[pstate].speed == 0)
        source_refuse(action->rank, "pstate %u has no speed on this platform", pstate);
    thread_catch_up(&process->thread);
    OBSERVE(pstate_set(player->self, pstate));
    cpu_set_pstate(process->cpu, process->thread.clock, pstate);
}

static void play_version(struct player *player, struct action *action)
{
    player->version = (long)action_integer(action, "a version", 1, INT_MAX);
    if (player->version > TRACE_VERSION)
        source_refuse(action->rank, "the trace has version %ld, and this release reads up to %d",
                      player->version, TRACE_VERSION);

    long long ranks = action_integer(action, "a number of ranks", 1, MOST_RANKS);
    if ((size_t)ranks != settings.rank_count)
        source_refuse(action->rank, "%lld ranks were recorded, but %zu are found", ranks,
                      settings.rank_count);
}

static void play_end(struct player *player, struct action *action)
{
    action_finish(action);
    player->has_ended = true;
}

static void refuse_any_wait(struct player *player, struct action *action)
{
    (void)player;
    source_refuse(action->rank,
                  "SimGrid did not write which request '%s' completed. Record the "
                  "program again, with Orrery's -trace-ti",
                  action->name);
}

/* The commonest come first. Those with no function take no time, in SimGrid too. */
static const struct {
    const char *name;
    play_function *play;
} actions[] = {
    {"compute", play_compute},
    {"irecv", play_receive},
    {"wait", play_wait},
    {"recv", play_receive},
    {"waitall", play_waitall},
    {"sleep", play_sleep},
    {"test", play_test},
    {"poll", play_poll},
    {"sendrecv", play_sendrecv},
    {"probe", play_probe},
    {"internal", play_internal},
    {"start", play_start},
    {"free", play_free},
    {"flush", play_flush},
    {"comm", play_comm},
    {"neighbours", play_neighbours},
    {"forget", play_forget},
    {"pstate", play_pstate},
    {"init", play_init},
    {"finalize", play_finalize},
    {"version", play_version},
    {"end", play_end},
    {"waitany", refuse_any_wait},
    {"testany", refuse_any_wait},
    {"psend", play_partitioned},
    {"precv", play_partitioned},
    {"pready", play_partition},
    {"parrived", play_partition},
    {"file_read", play_file_access},
    {"file_write", play_file_access},
    {"win_await", play_win_await},
    {"location", NULL},
    {"comm_size", NULL},
    {"comm_split", NULL},
    {"comm_dup", NULL},
};

static void play(struct player *player, struct action *action)
{
    if (play_send(player, action))
        return;
    for (size_t i = 0; i < LENGTH_OF(actions); i++) {
        if (strcmp(actions[i].name, action->name) != 0)
            continue;
        if (actions[i].play)
            actions[i].play(player, action);
        return;
    }
    if (!play_collective(player, action) && !play_one_sided(player, action))
        source_refuse(action->rank, "there is no action '%.60s'", action->name);
}

int replay_main(int argc, char **argv, char **environment)
{
    struct rank *self = (struct rank *)process_current;
    struct player player = {.self = self, .usual_type = datatype_of(MPI_BYTE)};
    int rank = self->process.index;

    (void)argc;
    (void)argv;
    (void)environment;
    /* Reading the trace is none of the program's work. */
    self->process.in_program = false;
    self->process.is_unbenched = true;
    burst_choose_timing(&self->process);

    list_init(&player.pending);
    for (char *line; (line = source_next(rank));) {
        struct action action;
        action_parse(&action, rank, line);
        play(&player, &action);
        end_call(&player);
    }
    if (player.version > 0 && !player.has_ended)
        source_refuse(rank, "the trace is cut short");
    if (self->phase == AFTER_INIT || !list_is_empty(&player.pending))
        finalize(&player);
    end_call(&player);
    requests_conclude(&player);
    comms_conclude(&player);
    map_destroy(&player.windows, NULL);
    burst_begin(&self->process);
    return EXIT_SUCCESS;
}
