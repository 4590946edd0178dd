#include "commands/launcher/wrappers.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/system/search.h"
#include "base/text.h"
#include "settings/launchers.h"
#include "settings/settings.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SHELLS "sh bash dash zsh ksh csh tcsh"

enum {
    BYTES_SEARCHED = 32 << 10
};

struct findings {
    const char *any_variable, *rank_variable;
    bool binds;
};

static void search_text(struct findings *found, const char *text)
{
    static const char *const binders[] = {"taskset", "numactl", "hwloc-bind", "likwid-pin"};

    if (!found->any_variable)
        found->any_variable = launcher_variable_in(text, false);
    if (!found->rank_variable)
        found->rank_variable = launcher_variable_in(text, true);
    for (size_t i = 0; i < LENGTH_OF(binders); i++)
        found->binds |= strstr(text, binders[i]) != NULL;
}

static bool starts_with_shell(const char *text)
{
    char *line = format_text("%.*s", text_after(text, "#!") ? (int)strcspn(text, "\n") : 0, text);
    char *rest = NULL;
    const char *word = strtok_r(line, "/" BLANKS, &rest);

    while (word && text_position(SHELLS, word) < 0)
        word = strtok_r(NULL, "/" BLANKS, &rest);

    bool does = word != NULL;
    free(line);
    return does;
}

static bool is_readable(const char *path)
{
    return access(path, R_OK) == 0;
}

static int open_script(const struct program *program, const char *name)
{
    char *path = *name == '/' ? NULL : search_folders(program->folder, name, is_readable);

    if (!path && is_readable(name))
        path = duplicate_text(name);
    if (!path && !strchr(name, '/'))
        path = search_folders(getenv("PATH"), name, is_readable);

    int file = path ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    free(path);
    return file;
}

static void search_file(struct findings *found, int file, bool is_for_shell)
{
    char text[BYTES_SEARCHED + 1];

    if (file < 0)
        return;

    /* Unlike read(), it takes nothing from a pipe. */
    ssize_t length = pread(file, text, BYTES_SEARCHED, 0);
    close(file);
    text[length > 0 ? length : 0] = '\0';
    if (is_for_shell || starts_with_shell(text))
        search_text(found, text);
}

/* As in `env A=1 nice -n5 ./script`. */
static bool is_prelude(const char *word)
{
    return text_position("env nice time stdbuf", basename(word)) >= 0 || *word == '-' ||
           strchr(word, '=');
}

static struct findings search_program(const struct program *program)
{
    char *const *word = program->words.words;
    char *const *end = word + program->words.count;
    struct findings found = {0};

    while (word < end && *word && is_prelude(*word))
        word++;
    if (word == end || !*word)
        return found;

    bool is_shell = text_position(SHELLS, basename(*word)) >= 0;
    if (is_shell) {
        while (word + 1 < end && word[1] && **++word == '-')
            continue;
        search_text(&found, *word);
    }
    search_file(&found, open_script(program, *word), is_shell);
    return found;
}

struct wrapper wrapper_examine(const struct program *program)
{
    struct findings found = search_program(program);
    struct wrapper wrapper = {.rank_variable = found.rank_variable};

    /* One that binds would name cores which this machine lacks. */
    if (settings.wrapper_runs == WRAPPER_RUNS_AS_NEEDED)
        wrapper.starts_each_rank = found.rank_variable && !found.binds;
    else
        wrapper.starts_each_rank = settings.wrapper_runs == WRAPPER_RUNS_FOR_EACH;
    wrapper.asks_for_place = found.any_variable || wrapper.starts_each_rank;
    return wrapper;
}

void wrapper_warn_of_ranks(const struct program *program)
{
    struct wrapper wrapper = wrapper_examine(program);

    if (wrapper.rank_variable && !wrapper.starts_each_rank &&
        settings.wrapper_runs == WRAPPER_RUNS_AS_NEEDED)
        warn("%s uses %s, but binds to this machine's cores, and so runs only once: what it "
             "chooses holds for all its ranks. See orrery/wrapper-runs",
             program->words.words[0], wrapper.rank_variable);
}
