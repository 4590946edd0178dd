#include "commands/orrery/sweep/whereabouts.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define NOTE "slurm/whereabouts.json"

/* Those of sbatch's letters that take no argument, and so may stand before an M. */
#define PLAIN_LETTERS "HOQsvW"

static char *copy_unless_empty(const char *text)
{
    return text && *text ? duplicate_text(text) : NULL;
}

static const char *word_after(const struct command *options, size_t i)
{
    return i + 1 < options->count ? options->words[i + 1] : NULL;
}

/* The value, if word `i` is that option. sbatch takes it cut to as few as `shortest` letters. */
static const char *long_value(const struct command *options, size_t i, const char *name,
                              size_t shortest)
{
    const char *word = text_after(options->words[i], "--");
    size_t length = word ? strcspn(word, "=") : 0;

    if (!word || length < shortest || strncmp(word, name, length) != 0)
        return NULL;
    return word[length] ? word + length + 1 : word_after(options, i);
}

static const char *clusters_value(const struct command *options, size_t i)
{
    const char *letters = text_after(options->words[i], "-");
    const char *rest = letters ? text_after(letters + strspn(letters, PLAIN_LETTERS), "M") : NULL;

    if (rest)
        return *rest ? rest : word_after(options, i);
    return long_value(options, i, "clusters", strlen("cluster"));
}

struct whereabouts whereabouts_from_options(const struct command *options)
{
    const char *clusters = getenv(getenv("SBATCH_CLUSTERS") ? "SBATCH_CLUSTERS" : "SLURM_CLUSTERS");
    const char *user = NULL;
    bool is_federated = getenv("SBATCH_CLUSTER_CONSTRAINT") != NULL;

    for (size_t i = 0; i < options->count; i++) {
        if (clusters_value(options, i))
            clusters = clusters_value(options, i);
        if (long_value(options, i, "uid", strlen("ui")))
            user = long_value(options, i, "uid", strlen("ui"));
        if (long_value(options, i, "cluster-constraint", strlen("cluster-")))
            is_federated = true;
    }
    return (struct whereabouts){copy_unless_empty(clusters), copy_unless_empty(user), is_federated};
}

bool whereabouts_read(const struct sweep *sweep, struct whereabouts *place)
{
    char *path = folder_file(sweep, NOTE);
    json_t *note = document_read(path);

    free(path);
    if (!note)
        return false;
    place->clusters = copy_unless_empty(json_string_value(json_object_get(note, "clusters")));
    place->user = copy_unless_empty(json_string_value(json_object_get(note, "user")));
    place->is_federated = json_is_true(json_object_get(note, "federated"));
    json_decref(note);
    return true;
}

void whereabouts_write(const struct sweep *sweep, const struct whereabouts *place)
{
    char *path = folder_file(sweep, NOTE);
    json_t *note =
        json_pack("{si ss? ss? sb}", "version", FORMAT_VERSION, "clusters", place->clusters, "user",
                  place->user, "federated", place->is_federated);

    if (!note)
        die("the names of Slurm's clusters and users must be UTF-8 text");
    document_write(path, note);
    json_decref(note);
    free(path);
}

void whereabouts_forget(const struct sweep *sweep)
{
    char *path = folder_file(sweep, NOTE);

    remove(path);
    free(path);
}

void whereabouts_free(struct whereabouts *place)
{
    free(place->clusters);
    free(place->user);
}
