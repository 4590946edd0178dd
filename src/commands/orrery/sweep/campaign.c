#include "commands/orrery/sweep/campaign.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static bool lists_texts(const json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (!json_is_string(json_array_get(list, i)))
            return false;
    }
    return json_array_size(list) > 0;
}

static void read_axes(struct campaign *campaign, const json_t *axes, const char *source)
{
    campaign->axis_count = json_array_size(axes);
    campaign->axes = allocate_zeroed(campaign->axis_count + 1, sizeof *campaign->axes);
    campaign->point_count = 1;
    for (size_t i = 0; i < campaign->axis_count; i++) {
        struct grid_axis *axis = &campaign->axes[i];

        if (json_unpack(json_array_get(axes, i), "{ss so}", "name", &axis->name, "values",
                        &axis->values) != 0 ||
            !lists_texts(axis->values))
            die("%s: axis %zu needs a name and some values", source, i + 1);
        axis->count = json_array_size(axis->values);
        axis->stride = campaign->point_count;
        campaign->point_count *= axis->count;
        if (campaign->point_count * campaign->repeats > MOST_RUNS)
            die("%s: the grid has more than %d runs", source, MOST_RUNS);
    }
    campaign->run_count = campaign->point_count * campaign->repeats;
}

struct campaign campaign_from(json_t *definition, const char *source)
{
    struct campaign campaign = {.definition = definition};
    json_t *axes = NULL;
    json_int_t repeats = 0;
    json_int_t seed = 0;
    json_error_t error;

    if (json_unpack_ex(definition, &error, 0, "{ss so so sI sI s?s}", "directory",
                       &campaign.directory, "command", &campaign.command, "axes", &axes, "repeats",
                       &repeats, "seed", &seed, "input", &campaign.input) != 0)
        die("%s: %s", source, error.text);
    if (!lists_texts(campaign.command) || !json_is_array(axes) || repeats < 1 ||
        repeats > MOST_RUNS || seed < 0)
        die("%s: the command, the axes, the repeats or the seed is not valid", source);
    campaign.repeats = repeats;
    campaign.first_seed = seed;
    read_axes(&campaign, axes, source);
    return campaign;
}

const struct grid_axis *campaign_axis(const struct campaign *campaign, const char *name)
{
    for (size_t i = 0; i < campaign->axis_count; i++) {
        if (strcmp(campaign->axes[i].name, name) == 0)
            return &campaign->axes[i];
    }
    return NULL;
}

size_t axis_step(const struct grid_axis *axis, size_t point)
{
    return point / axis->stride % axis->count;
}

const char *axis_value(const struct grid_axis *axis, size_t point)
{
    return json_string_value(json_array_get(axis->values, axis_step(axis, point)));
}

bool is_setting(const char *axis_name)
{
    return strchr(axis_name, '/') != NULL;
}

bool is_smpirun(const char *word)
{
    return strcmp(basename(word), "smpirun") == 0;
}

const char *flag_rest(const char *word, const char *flag)
{
    const char *rest = text_after(text_after(word, "--") ? word + 1 : word, flag);

    return rest && (*rest == '\0' || *rest == '=') ? rest : NULL;
}

size_t run_seed(const struct campaign *campaign, size_t run)
{
    return campaign->first_seed + run / campaign->point_count;
}

/* To free. NULL if the name stands for nothing. */
static char *value_named(const struct campaign *campaign, size_t run, const char *name)
{
    const struct grid_axis *axis = campaign_axis(campaign, name);

    if (axis)
        return duplicate_text(axis_value(axis, run));
    if (strcmp(name, "seed") == 0)
        return format_text("%zu", run_seed(campaign, run));
    return strcmp(name, "run") == 0 ? format_text("%zu", run) : NULL;
}

static void extend(char **text, const char *tail, size_t length)
{
    char *longer = format_text("%s%.*s", *text, (int)length, tail);

    free(*text);
    *text = longer;
}

/* In one pass, so that braces within a value stay as they are. */
char *run_expand(const struct campaign *campaign, size_t run, const char *text)
{
    char *expanded = duplicate_text("");

    while (*text) {
        size_t length = 1 + strcspn(text + 1, "{}");
        char *name = format_text("%.*s", (int)length - 1, text + 1);
        char *value = *text == '{' && text[length] == '}' ? value_named(campaign, run, name) : NULL;

        if (value)
            extend(&expanded, value, strlen(value));
        else
            extend(&expanded, text, length);
        text += value ? length + 1 : length;
        free(value);
        free(name);
    }
    return expanded;
}

/* Any other smpirun in PATH may be SimGrid's. */
static char *smpirun_for(const char *first_word)
{
    if (is_smpirun(first_word) && strchr(first_word, '/'))
        return duplicate_text(first_word);

    char *folder = installed_folder(".");
    char *path = format_text("%s/smpirun", folder);
    free(folder);
    return path;
}

/* The settings go last, where smpirun still reads them, so that they beat the command's own. */
struct command run_command(const struct campaign *campaign, size_t run)
{
    const char *first = json_string_value(json_array_get(campaign->command, 0));
    const struct grid_axis *platform = campaign_axis(campaign, PLATFORM_AXIS);
    struct command command = {0};

    command_add(&command, smpirun_for(first));
    command_add(&command, duplicate_text("--cfg=orrery/shuffle-layout:yes"));
    if (platform)
        command_add(&command, format_text("-platform=%s", axis_value(platform, run)));
    for (size_t i = is_smpirun(first); i < json_array_size(campaign->command); i++)
        command_add(&command, run_expand(campaign, run,
                                         json_string_value(json_array_get(campaign->command, i))));
    for (const struct grid_axis *axis = campaign->axes; axis->name; axis++) {
        const char *key = strcmp(axis->name, RANKS_AXIS) == 0 ? "smpi/np" : axis->name;
        if (is_setting(key))
            command_add(&command, format_text("--cfg=%s:%s", key, axis_value(axis, run)));
    }
    command_add(&command, format_text("--cfg=orrery/seed:%zu", run_seed(campaign, run)));
    return command;
}

void run_command_free(struct command *command)
{
    for (size_t i = 0; i < command->count; i++)
        free(command->words[i]);
    free(command->words);
}

char *point_label(const struct campaign *campaign, size_t point, const struct grid_axis *except)
{
    char *label = duplicate_text("");

    for (const struct grid_axis *axis = campaign->axes; axis->name; axis++) {
        if (axis == except || axis->count == 1)
            continue;
        char *part =
            format_text("%s%s=%s", *label ? ", " : "", axis->name, axis_value(axis, point));
        extend(&label, part, strlen(part));
        free(part);
    }
    return label;
}
