#include "commands/orrery/sweep/inputs.h"

#include "base/message.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FNV_START UINT64_C(0xcbf29ce484222325)

static uint64_t mix(uint64_t hash, const char *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = (hash ^ (unsigned char)bytes[i]) * UINT64_C(0x100000001b3);
    return hash;
}

uint64_t fingerprint_of_text(const char *text)
{
    return mix(FNV_START, text, strlen(text));
}

/* NULL unless it is a regular file that can be read. */
static json_t *fingerprint_of_file(const char *path)
{
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    uint64_t hash = FNV_START;
    char block[BUFSIZ];

    if (!file)
        return NULL;
    while (!feof(file) && !ferror(file))
        hash = mix(hash, block, fread(block, 1, sizeof block, file));
    fclose(file);
    return json_sprintf("%016" PRIx64, hash);
}

/* The file that word `i` makes the run depend on, if any. Other words may name what it writes. */
static const char *input_named_at(const struct command *command, size_t i)
{
    static const char *const flags[] = {"-platform", "-hostfile", "-machinefile"};

    for (size_t j = 0; j < LENGTH_OF(flags); j++) {
        const char *rest = flag_rest(command->words[i], flags[j]);
        if (rest && *rest)
            return rest + 1;
        if (rest && i + 1 < command->count)
            return command->words[i + 1];
    }
    // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): no word is null
    return access(command->words[i], X_OK) == 0 ? command->words[i] : NULL;
}

static void visit_inputs(const struct campaign *campaign, size_t run,
                         void (*visit)(json_t *known, const char *path))
{
    json_t *known = json_object_get(campaign->definition, "fingerprints");
    struct command command = run_command(campaign, run);

    for (size_t i = 1; i < command.count; i++) {
        const char *path = input_named_at(&command, i);
        if (path)
            visit(known, path);
    }
    run_command_free(&command);
    if (campaign->input) {
        char *path = run_expand(campaign, run, campaign->input);
        visit(known, path);
        free(path);
    }
}

static void record(json_t *known, const char *path)
{
    json_t *fingerprint = json_object_get(known, path) ? NULL : fingerprint_of_file(path);

    if (fingerprint)
        json_object_set_new(known, path, fingerprint);
}

void inputs_record(struct campaign *campaign)
{
    json_object_set_new(campaign->definition, "fingerprints", json_object());
    for (size_t run = 0; run < campaign->run_count; run++)
        visit_inputs(campaign, run, record);
}

static void check(json_t *known, const char *path)
{
    const json_t *before = json_object_get(known, path);
    json_t *now = before ? fingerprint_of_file(path) : NULL;

    if (before && !json_equal(before, now))
        die("%s has changed since this sweep began: put it back, or choose another folder", path);
    json_decref(now);
}

void inputs_check_all(const struct campaign *campaign)
{
    json_t *known = json_object_get(campaign->definition, "fingerprints");

    for (void *at = json_object_iter(known); at; at = json_object_iter_next(known, at))
        check(known, json_object_iter_key(at));
}

void inputs_check_run(const struct campaign *campaign, size_t run)
{
    visit_inputs(campaign, run, check);
}
