#include "base/claims.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/message.h"

#include <libgen.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct claim {
    const char *role;
    char path[];
};

/* From identities to claims. */
static struct map inputs, outputs;

static char *identify(const struct stat *status, const char *name)
{
    return format_text("%jx %jx %s", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino, name);
}

/* NULL for what cannot be replaced. */
static char *identity_of_file(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? identify(&status, "") : NULL;
}

/* A file that is yet to be made is a name in a folder. */
static char *identity_of_output(const char *path)
{
    struct stat status;

    if (stat(path, &status) == 0)
        return identity_of_file(path);

    const char *last = strrchr(path, '/');
    char *copy = duplicate_text(path);
    bool has_folder = stat(dirname(copy), &status) == 0;
    free(copy);
    return has_folder ? identify(&status, last ? last + 1 : path) : NULL;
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

    const struct claim *other = map_get_text(&inputs, identity);
    if (!other)
        other = map_get_text(&outputs, identity);
    if (other)
        refuse(path, role, other->path, other->role);
    remember(&outputs, identity, path, role);
    free(identity);
}
