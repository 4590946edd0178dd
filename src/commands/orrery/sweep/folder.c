#include "commands/orrery/sweep/folder.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"
#include "commands/orrery/common/output.h"
#include "commands/orrery/sweep/inputs.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEFINITION "campaign.json"
#define LOCK "campaign.lock"

json_t *document_read(const char *path)
{
    FILE *file = fopen(path, "re");
    json_error_t error;

    if (!file && errno == ENOENT)
        return NULL;
    if (!file)
        die("cannot read %s: %s", path, strerror(errno));

    json_t *document = json_loadf(file, 0, &error);
    fclose(file);
    if (!document)
        die_at(path, error.line, "this file of the sweep is damaged: %s", error.text);
    if (json_integer_value(json_object_get(document, "version")) != FORMAT_VERSION)
        die("%s is not of version %d, the one that this Orrery reads", path, FORMAT_VERSION);
    return document;
}

void document_write(const char *path, const json_t *document)
{
    struct held_output output;
    FILE *file = held_output_open(&output, path);

    if (json_dumpf(document, file, JSON_INDENT(1)) != 0)
        die("cannot write %s", path);
    fputc('\n', file);
    held_output_close(&output);
}

char *folder_file(const struct sweep *sweep, const char *name)
{
    return format_text("%s/%s", sweep->path, name);
}

char *folder_run_file(const struct sweep *sweep, size_t run, const char *extension)
{
    return format_text("%s/runs/%zu.%s", sweep->path, run, extension);
}

static void make_folder(const char *path)
{
    if (mkdir(path, ACCESSPERMS) != 0 && errno != EEXIST)
        die("cannot make the folder %s: %s", path, strerror(errno));
}

void folder_add_subfolder(const struct sweep *sweep, const char *name)
{
    char *path = folder_file(sweep, name);

    make_folder(path);
    free(path);
}

/* The descriptor stays open: the lock ends with this process, however that ends. */
void folder_claim(const struct sweep *sweep)
{
    char *path = folder_file(sweep, LOCK);
    int lock = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, DEFFILEMODE);

    if (lock < 0)
        die("cannot write %s: %s", path, strerror(errno));
    /* Some parallel file systems have no locks, which is no reason to refuse them. */
    if (lockf(lock, F_TLOCK, 0) != 0 && (errno == EAGAIN || errno == EACCES))
        die("another orrery sweep is running in %s; --collect reports on it", sweep->name);
    free(path);
}

/* What a sweep leaves when it is killed at its very start does not count. */
static void check_empty(const struct sweep *sweep)
{
    DIR *folder = opendir(sweep->path);

    if (!folder)
        die("cannot read %s: %s", sweep->name, strerror(errno));
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (text_position(". .. " LOCK, entry->d_name) < 0 &&
            !text_after(entry->d_name, DEFINITION))
            die("%s holds other files, such as %s: choose a new or empty folder", sweep->name,
                entry->d_name);
    }
    closedir(folder);
}

static void check_same(const struct sweep *sweep, const json_t *held, const json_t *given)
{
    static const char *const parts[] = {"command", "axes", "repeats", "seed", "input", "directory"};

    for (size_t i = 0; i < LENGTH_OF(parts); i++) {
        const json_t *before = json_object_get(held, parts[i]);
        const json_t *now = json_object_get(given, parts[i]);

        if ((before || now) && !json_equal(before, now))
            die("%s holds a different sweep, whose " DEFINITION
                " differs in \"%s\": choose another folder",
                sweep->name, parts[i]);
    }
}

struct sweep folder_open(const char *name, json_t *definition)
{
    struct sweep sweep = {.name = name};

    if (definition) {
        sweep.campaign = campaign_from(definition, "the command line");
        make_folder(name);
    }
    sweep.path = realpath(name, NULL);
    if (!sweep.path)
        die("cannot open %s: %s", name, strerror(errno));

    char *path = folder_file(&sweep, DEFINITION);
    if (definition && access(path, F_OK) != 0) {
        check_empty(&sweep);
        folder_claim(&sweep);
    }

    json_t *held = document_read(path);
    if (!held && !definition)
        die("%s holds no sweep: give a command to start one", name);
    if (held && definition)
        check_same(&sweep, held, definition);
    if (held) {
        free(sweep.campaign.axes);
        json_decref(definition);
        sweep.campaign = campaign_from(held, path);
    } else {
        inputs_record(&sweep.campaign);
        document_write(path, definition);
    }
    free(path);
    return sweep;
}

void folder_prepare_to_run(const struct sweep *sweep)
{
    const char *version = json_string_value(json_object_get(sweep->campaign.definition, "orrery"));

    if (!version || strcmp(version, PACKAGE_VERSION) != 0)
        die("%s was begun by another version of Orrery: choose another folder", sweep->name);
    if (chdir(sweep->campaign.directory) != 0)
        die("cannot go to %s, where this sweep runs: %s", sweep->campaign.directory,
            strerror(errno));
    folder_add_subfolder(sweep, "runs");
}
