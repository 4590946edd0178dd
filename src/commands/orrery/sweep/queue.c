#include "commands/orrery/sweep/queue.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"
#include "commands/orrery/common/child.h"
#include "commands/orrery/sweep/inputs.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    FIRST_PAUSE_MS = 250
};

/* Of several clusters one may not answer, and squeue succeeds all the same. */
static bool is_whole(const char *answer)
{
    return !strstr(answer, "slurm_load_jobs error");
}

/* Gives what the command wrote, to free, and frees its words. */
static char *ask(struct command *command, enum patience tries)
{
    for (int attempt = 1;; attempt++) {
        struct child child = {.command = command, .keeps_output = true};
        int status = 0;

        child_start(&child);
        char *answer = child_wait(&child, &status);
        if (status == 0 && is_whole(answer)) {
            command_free_words(command);
            return answer;
        }
        if (attempt == (int)tries)
            die("%s failed %d times, so the state of the sweep's jobs is unknown. Run the same "
                "command when Slurm answers. It said: %s",
                command->words[0], attempt, text_trim(answer));
        if (attempt == 1)
            warn("%s failed, and is tried again: %s", command->words[0], text_trim(answer));
        free(answer);

        long pause = (long)FIRST_PAUSE_MS << (attempt - 1);
        nanosleep(&(struct timespec){pause / 1000, pause % 1000 * 1000000}, NULL);
    }
}

static void add_words(struct command *command, const char *const *words)
{
    for (; *words; words++)
        command_add(command, duplicate_text(*words));
}

/* The queue is searched by name, as a job's number is lost if we are killed while submitting. */
char *queue_name_option(const struct sweep *sweep, const char *option)
{
    return format_text("%s=sweep-%016" PRIx64, option, fingerprint_of_text(sweep->path));
}

/* People set these for their own listings, and they would hide the job. */
static void drop_filters(void)
{
    static const char *const filters[] = {"SQUEUE_ACCOUNT",   "SQUEUE_LICENSES", "SQUEUE_LOCAL",
                                          "SQUEUE_PARTITION", "SQUEUE_QOS",      "SQUEUE_STATES"};

    for (size_t i = 0; i < LENGTH_OF(filters); i++)
        unsetenv(filters[i]);
}

long queue_find_job(const struct sweep *sweep, const struct whereabouts *place, enum patience tries)
{
    struct command squeue = {0};

    add_words(&squeue,
              (const char *[]){"squeue", "--all", "--noheader", "--format=array %F", NULL});
    command_add(&squeue, place->user ? format_text("--user=%s", place->user)
                                     : format_text("--user=%ju", (uintmax_t)getuid()));
    command_add(&squeue, queue_name_option(sweep, "--name"));
    if (place->clusters)
        command_add(&squeue, format_text("--clusters=%s", place->clusters));
    else if (place->is_federated)
        command_add(&squeue, duplicate_text("--federation"));
    drop_filters();

    char *answer = ask(&squeue, tries);
    long job = 0;
    for (char *rest = answer; rest && !job;) {
        const char *number = text_after(strsep(&rest, "\n"), "array ");
        job = number ? strtol(number, NULL, 10) : 0;
    }
    free(answer);
    return job;
}

char *queue_cancel_command(const struct sweep *sweep, const struct whereabouts *place, long job)
{
    if (!place->clusters)
        return format_text("scancel %ld", job);
    if (!strchr(place->clusters, ',') && strcmp(place->clusters, "all") != 0)
        return format_text("scancel --clusters=%s %ld", place->clusters, job);

    /* On the other clusters, that number is another job's. */
    char *name = queue_name_option(sweep, "--name");
    char *command = format_text("scancel --clusters=%s %s", place->clusters, name);
    free(name);
    return command;
}

static size_t limited_by(size_t count, const char *configuration, const char *key)
{
    const char *entry = strcasestr(configuration, key);

    if (!entry)
        return count;
    entry += strlen(key);

    size_t limit = strtoul(entry + strspn(entry, " ="), NULL, 10);
    return limit < count ? limit : count;
}

/* scontrol takes one cluster, and not "all". */
static size_t limit_on(const char *cluster, size_t tasks)
{
    struct command scontrol = {0};

    command_add(&scontrol, duplicate_text("scontrol"));
    if (*cluster && strcmp(cluster, "all") != 0)
        command_add(&scontrol, format_text("--clusters=%s", cluster));
    add_words(&scontrol, (const char *[]){"show", "config", NULL});

    char *configuration = ask(&scontrol, TRIES_TO_SUBMIT);
    tasks = limited_by(tasks, configuration, "\nMaxArraySize");
    tasks = limited_by(tasks, configuration, "max_array_tasks");
    free(configuration);
    return tasks;
}

size_t queue_limit_tasks(const struct whereabouts *place, size_t wanted)
{
    char *list = duplicate_text(place->clusters ? place->clusters : "");

    for (char *rest = list; rest;)
        wanted = limit_on(strsep(&rest, ","), wanted);
    free(list);
    return wanted;
}
