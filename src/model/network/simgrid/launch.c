#include "model/network/simgrid/launch.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/system/own_folder.h"
#include "platform/read/shipped.h"
#include "settings/keys.h"
#include "settings/settings.h"

#include <errno.h>
#include <math.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

#define DEFAULT_MACHINE "default"

/* SimGrid 3.32 mistakes a window of 0 for no bound of any kind. */
#define ENDLESS_WINDOW 1e200

enum {
    SPARE_HOSTS = 1024 /* of the default machine, for the ranks that a program spawns */
};

struct words {
    char **items;
    size_t count, capacity;
};

/* Takes the word over. */
static void add(struct words *words, char *word)
{
    words->items = make_room(words->items, words->count, &words->capacity, sizeof *words->items);
    words->items[words->count++] = word;
}

/* SimGrid takes whole thresholds from 0 up, and no factor for the sizes below the first. */
static void add_factors(struct words *words, const char *key, const struct piecewise *factors)
{
    char *word = format_text("--cfg=%s:0:%.17g", key, piecewise_at(factors, 1));
    double latest = 0;

    for (int i = 0; i < factors->count; i++) {
        double threshold = floor(factors->pieces[i].threshold);
        if (threshold <= latest)
            continue;
        char *longer =
            format_text("%s;%.0f:%.17g", word, threshold, piecewise_at(factors, threshold + 1));
        free(word);
        word = longer;
        latest = threshold;
    }
    add(words, word);
}

static void add_number(struct words *words, const char *key, double value)
{
    add(words, format_text("--cfg=%s:%.17g", key, value));
}

static void add_flow_model(struct words *words, const char *name)
{
    add(words, format_text("--cfg=network/model:%s", name));
    add_factors(words, "smpi/lat-factor", &settings.latency_factor);
    add_factors(words, "smpi/bw-factor", &settings.bandwidth_factor);
    add_number(words, "network/weight-S", settings.weight_s);
    add_number(words, "network/TCP-gamma",
               settings.tcp_gamma > 0 ? fmin(settings.tcp_gamma, ENDLESS_WINDOW) : ENDLESS_WINDOW);
    add_number(words, "network/crosstraffic", settings.cross_traffic);
    add_number(words, "network/loopback-bw", settings.loopback_bandwidth);
    add_number(words, "network/loopback-lat", settings.loopback_latency);
}

static void add_model(struct words *words)
{
    switch (settings.network_model) {
    case MODEL_BUS:
    case MODEL_IDEAL:
        die("SimGrid has no network/model:%s: leave out network/engine:simgrid",
            settings_text_of("network/model"));
    case MODEL_NS3:
        if (settings.bandwidth_scale != 1 || settings.latency_scale != 1)
            die("orrery/bandwidth-scale and orrery/latency-scale do not apply to "
                "network/model:ns-3: edit the platform's links");
        add(words, duplicate_text("--cfg=network/model:ns-3"));
        break;
    case MODEL_CONSTANT:
        add(words, duplicate_text("--cfg=network/model:Constant"));
        add_number(words, "network/latency-factor", piecewise_at(&settings.latency_factor, 1));
        break;
    case MODEL_IB:
        add_flow_model(words, "IB");
        break;
    default:
        /* The others differ only in their defaults, and this one takes tables in every version. */
        add_flow_model(words, "SMPI");
    }
}

/* A key's alias is its older spelling, which every version takes. */
static void add_passed_keys(struct words *words)
{
    /* SimGrid may loop for ever on a step that is lost in the rounding of its clock. */
    if (settings_origin_of("precision/timing") != FROM_DEFAULTS)
        add_number(words, "surf/precision", settings.time_precision);
    for (size_t i = 0; i < settings_key_count; i++) {
        const struct key *key = &settings_keys[i];
        if (key->kind == KEY_FOR_SIMGRID && *settings_text(i))
            add(words,
                format_text("--cfg=%s:%s", key->alias ? key->alias : key->name, settings_text(i)));
    }
}

/* SimGrid makes every host of a cluster, so it gets only the first of the default machine's. */
static void add_default_machine(struct words *words, const struct placement *placement)
{
    uint32_t last = 0;

    for (size_t rank = 0; rank < placement->rank_count; rank++)
        last = MAX(last, placement->hosts[rank]);
    add(words, shipped_path(DEFAULT_MACHINE));
    add(words, format_text("radical=1-%u", last + 1 + SPARE_HOSTS));
    if (settings.default_bandwidth >= 0)
        add(words, format_text("bw=%.17gBps", settings.default_bandwidth));
    if (settings.default_latency >= 0)
        add(words, format_text("lat=%.17gs", settings.default_latency));
}

static int spawn(char **words)
{
    posix_spawn_file_actions_t actions;
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        die("cannot make a socket for the SimGrid engine: %s", strerror(errno));
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    int error = posix_spawn(&(pid_t){0}, words[0], &actions, NULL, words, environ);
    if (error == ENOENT)
        die("network/engine:simgrid needs a plug-in that is not installed (%s). Install SimGrid "
            "3.32 or later (Debian's libsimgrid-dev), then configure and install Orrery again",
            words[0]);
    if (error)
        die("cannot start the SimGrid engine, %s: %s", words[0], strerror(error));
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    return ends[0];
}

int simgrid_launch(const struct placement *placement)
{
    struct words words = {0};

    add(&words, path_from_own_folder(LIBEXECDIR_FROM_LIBDIR "/orrery/simgrid-engine"));
    if (!settings.platform || strcmp(settings.platform, DEFAULT_MACHINE) == 0)
        add_default_machine(&words, placement);
    else
        add(&words, shipped_resolve(settings.platform));
    add(&words, duplicate_text("--log=no_loc")); /* no backtrace after an error in the input */
    add_model(&words);
    add_passed_keys(&words);
    add(&words, NULL);

    int socket = spawn(words.items);
    for (size_t i = 0; i < words.count; i++)
        free(words.items[i]);
    free(words.items);
    return socket;
}
