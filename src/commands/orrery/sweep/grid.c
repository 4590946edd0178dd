#include "commands/orrery/sweep/grid.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"
#include "commands/orrery/common/options.h"
#include "commands/orrery/sweep/campaign.h"
#include "commands/orrery/sweep/tables.h"
#include "settings/settings.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

enum {
    MOST_VALUES = 10000
};

json_t *grid_text(const char *text)
{
    json_t *string = json_string(text);

    if (!string)
        die("a sweep records its text as UTF-8, which '%.200s' is not", text);
    return string;
}

static const char *name_of(const json_t *axis)
{
    return json_string_value(json_object_get(axis, "name"));
}

/* Makes the axis if it is new. That of the ranks comes first. */
static json_t *values_of(json_t *axes, const char *name)
{
    for (size_t i = 0; i < json_array_size(axes); i++) {
        if (strcmp(name_of(json_array_get(axes, i)), name) == 0)
            return json_object_get(json_array_get(axes, i), "values");
    }

    json_t *values = json_array();
    json_array_insert_new(axes, strcmp(name, RANKS_AXIS) == 0 ? 0 : json_array_size(axes),
                          json_pack("{so so}", "name", grid_text(name), "values", values));
    return values;
}

static void add_value(json_t *axes, const char *name, const char *value)
{
    json_t *values = values_of(axes, name);
    size_t place = json_array_size(values);

    if (place == MOST_VALUES)
        die("the axis %s has more than %d values", name, MOST_VALUES);
    for (size_t i = place; i-- > 0;) {
        const char *other = json_string_value(json_array_get(values, i));

        if (strcmp(other, value) == 0)
            die("the axis %s has '%.200s' twice", name, value);
        if (strcmp(name, RANKS_AXIS) == 0 && strverscmp(value, other) < 0)
            place = i;
    }
    json_array_insert_new(values, place, grid_text(value));
}

typedef void value_reader(json_t *axes, const char *name, char *value);

/* Commas part the values, and "\," is a comma within one. */
static void read_list(json_t *axes, const char *name, const char *list, value_reader *read)
{
    char *value = allocate(strlen(list) + 1, 1);

    do {
        size_t length = 0;
        for (; *list && *list != ','; list++) {
            list += list[0] == '\\' && list[1] == ',';
            value[length++] = *list;
        }
        value[length] = '\0';
        if (length == 0)
            die("the axis %s has an empty value", name);
        read(axes, name, value);
    } while (*list++);
    free(value);
}

static void read_ranks(json_t *axes, const char *name, char *value)
{
    char *dots = strstr(value, "..");

    if (dots)
        *dots = '\0';

    uint32_t first = option_count("--np", text_trim(value), 1, MOST_RANKS);
    uint32_t last =
        dots ? option_count("the end of a range", text_trim(dots + 2), first, MOST_RANKS) : first;
    /* The range has both its ends, even if doubling passes over the second. */
    for (uint32_t ranks = first; ranks < 2 * last; ranks *= 2) {
        char *text = format_text("%u", ranks < last ? ranks : last);
        add_value(axes, name, text);
        free(text);
    }
}

void grid_add_ranks(json_t *axes, const char *list)
{
    read_list(axes, RANKS_AXIS, list, read_ranks);
}

static void read_platform(json_t *axes, const char *name, char *value)
{
    bool may_be_shipped = !strpbrk(value, "./");

    if (!may_be_shipped && access(value, R_OK) != 0)
        die("cannot read the platform %s: %s", value, strerror(errno));
    add_value(axes, name, value);
}

void grid_add_platforms(json_t *axes, const char *list)
{
    read_list(axes, PLATFORM_AXIS, list, read_platform);
}

static void read_setting(json_t *axes, const char *key, char *value)
{
    value = text_trim(value);

    char *complaint = settings_set(key, value, FROM_COMMAND_LINE);
    if (complaint)
        die("%s", complaint);
    if (strpbrk(value, BLANKS ","))
        die("%s: a setting's value can hold no blank or comma, as '%.200s' does", key, value);
    add_value(axes, key, value);
}

void grid_add_setting(json_t *axes, const char *key_and_list)
{
    char *list = duplicate_text(key_and_list);
    char *key = strsep(&list, ":");

    if (!list || !is_setting(key))
        die("--cfg takes KEY:VALUE,VALUE... as in smpi/coll-selector:mpich,ompi, not '%.200s'",
            key_and_list);
    if (text_position("smpi/np orrery/platform orrery/seed orrery/result-file", key) >= 0)
        die("the sweep sets %s itself: see --np, --platform and --seed", key);
    settings_reset();
    read_list(axes, key, list, read_setting);
    free(key);
}

static void read_parameter(json_t *axes, const char *name, char *value)
{
    add_value(axes, name, value);
}

void grid_add_parameter(json_t *axes, const char *name_and_list)
{
    char *list = duplicate_text(name_and_list);
    char *name = strsep(&list, "=");

    if (!list || !*name || name[strspn(name, NAME_LETTERS)])
        die("--param takes NAME=VALUE,VALUE... with a name of letters, digits and _, not '%.200s'",
            name_and_list);
    if (is_own_column(name))
        die("--param: the results have a column '%s' already: choose another name", name);
    read_list(axes, name, list, read_parameter);
    free(name);
}

static bool any_holds(char *const *words, const char *text)
{
    while (*words && !strstr(*words, text))
        words++;
    return *words != NULL;
}

static bool has_platform_flag(char *const *words)
{
    bool has_flags = is_smpirun(words[0]) || words[0][0] == '-';

    for (; has_flags && *words; words++) {
        if (flag_rest(*words, "-platform"))
            return true;
    }
    return false;
}

/* An axis that changed nothing would give equal times, which would pass for a finding. */
static void check_has_effect(const char *name, char *const *words, const char *input)
{
    char *placeholder = format_text("{%s}", name);

    if (strcmp(name, PLATFORM_AXIS) == 0) {
        if (has_platform_flag(words) || any_holds(words, "orrery/platform:"))
            die("the command names a platform of its own, which would override --platform");
    } else if (strcmp(name, RANKS_AXIS) != 0 && !is_setting(name)) {
        if (!any_holds(words, placeholder) && !(input && strstr(input, placeholder)))
            die("the command does not use the parameter %s: write %s where it goes", name,
                placeholder);
    }
    free(placeholder);
}

json_t *grid_command(const json_t *axes, char *const *words, const char *input)
{
    json_t *command = json_array();
    const char *program = words[is_smpirun(words[0])];

    if (!program)
        die("the command names no program");
    if (program[0] != '-' && strchr(program, '/') && !strchr(program, '{') &&
        access(program, X_OK) != 0)
        die("cannot run %s: %s", program, strerror(errno));
    if (any_holds(words, "orrery/seed:") || any_holds(words, "orrery/result-file:"))
        die("the sweep sets orrery/seed and orrery/result-file itself: see --seed");
    for (size_t i = 0; i < json_array_size(axes); i++)
        check_has_effect(name_of(json_array_get(axes, i)), words, input);
    for (; *words; words++)
        json_array_append_new(command, grid_text(*words));
    return command;
}
