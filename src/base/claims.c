#include "base/claims.h"

#include "base/file_id.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/message.h"

#include <libgen.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define INHERITED_OUTPUT "ORRERY_OUTPUT_%d"

enum {
    MOST_LINKS_FOLLOWED = 40
};

struct claim {
    const char *role;
    char path[];
};

/* From identities to claims. */
static struct map inputs, outputs;

static char *identify(const struct stat *status, const char *name)
{
    struct file_id id = file_id_of(status);

    return format_text("%jx %jx %s", (uintmax_t)id.device, (uintmax_t)id.inode, name);
}

/* NULL for what cannot be replaced. */
static char *identity_of_file(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? identify(&status, "") : NULL;
}

static char *folder_of(const char *path)
{
    char *copy = duplicate_text(path);
    char *folder = duplicate_text(dirname(copy));

    free(copy);
    return folder;
}

/* Where the path leads, for one that realpath() refuses because nothing is there yet. */
static char *follow_links(const char *path)
{
    char *end = duplicate_text(path);

    for (int i = 0; i < MOST_LINKS_FOLLOWED; i++) {
        char target[PATH_MAX] = "";
        if (readlink(end, target, sizeof target - 1) < 0)
            break;
        char *folder = folder_of(end);
        free(end);
        end = *target == '/' ? duplicate_text(target) : format_text("%s/%s", folder, target);
        free(folder);
    }
    return end;
}

/* A file that is yet to be made is a name in a folder. */
static char *identity_of_output(const char *path)
{
    struct stat status;

    if (stat(path, &status) == 0)
        return identity_of_file(path);

    char *end = follow_links(path);
    char *folder = folder_of(end);
    const char *last = strrchr(end, '/');
    char *identity = stat(folder, &status) == 0 ? identify(&status, last ? last + 1 : end) : NULL;
    free(folder);
    free(end);
    return identity;
}

bool paths_clash(const char *one, const char *other)
{
    char *first = identity_of_output(one);
    char *second = identity_of_output(other);
    bool are_one = first && second && strcmp(first, second) == 0;

    free(first);
    free(second);
    return are_one;
}

static _Noreturn void refuse(const char *output, const char *output_role, const char *other,
                             const char *other_role)
{
    die("writing %s %s would replace %s %s: choose another name", output_role, output, other_role,
        other);
}

static void remember(struct map *claims, const char *identity, const char *path, const char *role)
{
    struct claim **claim = (struct claim **)map_slot_text(claims, identity);

    if (*claim)
        return;
    *claim = allocate(1, sizeof **claim + strlen(path) + 1);
    (*claim)->role = role;
    memcpy((*claim)->path, path, strlen(path) + 1);
}

struct variable {
    char name[sizeof INHERITED_OUTPUT + sizeof "2147483647"];
};

static struct variable variable_of(int number)
{
    struct variable variable;

    snprintf(variable.name, sizeof variable.name, INHERITED_OUTPUT, number);
    return variable;
}

static void inherit_outputs(void)
{
    static bool is_done;

    if (is_done)
        return;
    is_done = true;
    for (int number = 1; getenv(variable_of(number).name); number++) {
        const char *path = getenv(variable_of(number).name);
        char *identity = path ? identity_of_output(path) : NULL;
        if (identity)
            remember(&outputs, identity, path, "orrery's output");
        free(identity);
    }
}

void claim_output_in_children(const char *path)
{
    char *folder = getcwd(NULL, 0);
    char *whole =
        folder && *path != '/' ? format_text("%s/%s", folder, path) : duplicate_text(path);
    int number = 1;

    inherit_outputs();
    while (getenv(variable_of(number).name))
        number++;
    setenv(variable_of(number).name, whole, true);
    free(whole);
    free(folder);
}

static void check_input(const char *path, const char *role, bool is_remembered)
{
    char *identity = identity_of_file(path);

    if (!identity)
        return;

    const struct claim *output = map_get_text(&outputs, identity);
    if (output)
        refuse(output->path, output->role, path, role);
    if (is_remembered)
        remember(&inputs, identity, path, role);
    free(identity);
}

void claim_input(const char *path, const char *role)
{
    inherit_outputs();
    check_input(path, role, true);
}

void claim_late_input(const char *path, const char *role)
{
    if (outputs.count > 0)
        check_input(path, role, false);
}

void claim_output(const char *path, const char *role)
{
    char *identity = identity_of_output(path);

    if (!identity)
        return;
    inherit_outputs();

    const struct claim *other = map_get_text(&inputs, identity);
    if (!other)
        other = map_get_text(&outputs, identity);
    if (other)
        refuse(path, role, other->path, other->role);
    remember(&outputs, identity, path, role);
    free(identity);
}
