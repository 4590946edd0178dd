#include "mpi/info.h"

#include "base/memory.h"
#include "mpi/calls.h"
#include "mpi/environment.h"
#include "mpi/world.h"

#include <stdlib.h>
#include <string.h>

struct info_entry {
    char *key, *value;
};

struct info {
    struct info_entry *entries;
    size_t count, capacity;
    MPI_Info handle;
};

struct info *info_create(void)
{
    return allocate_zeroed(1, sizeof(struct info));
}

struct info *info_duplicate(const struct info *info)
{
    struct info *copy = info_create();

    info_merge(copy, info);
    return copy;
}

static void free_entry(const struct info_entry *entry)
{
    free(entry->key);
    free(entry->value);
}

void info_destroy(struct info *info)
{
    if (!info)
        return;
    for (size_t i = 0; i < info->count; i++)
        free_entry(&info->entries[i]);
    free(info->entries);
    free(info);
}

static struct info_entry *find(const struct info *info, const char *key)
{
    for (size_t i = 0; info && i < info->count; i++)
        if (strcmp(info->entries[i].key, key) == 0)
            return &info->entries[i];
    return NULL;
}

const char *info_get(const struct info *info, const char *key)
{
    const struct info_entry *entry = find(info, key);

    return entry ? entry->value : NULL;
}

bool info_is_true(const struct info *info, const char *key)
{
    const char *value = info_get(info, key);

    return value && strcmp(value, "true") == 0;
}

void info_set(struct info *info, const char *key, const char *value)
{
    struct info_entry *entry = find(info, key);
    char *copy = duplicate_text(value);

    if (!entry) {
        info->entries = make_room(info->entries, info->count, &info->capacity, sizeof *entry);
        entry = &info->entries[info->count++];
        *entry = (struct info_entry){.key = duplicate_text(key)};
    }
    free(entry->value);
    entry->value = copy;
}

void info_set_number(struct info *info, const char *key, long long value)
{
    char *text = format_text("%lld", value);

    info_set(info, key, text);
    free(text);
}

void info_merge(struct info *info, const struct info *changes)
{
    for (size_t i = 0; changes && i < changes->count; i++)
        info_set(info, changes->entries[i].key, changes->entries[i].value);
}

MPI_Info info_publish(struct info *info)
{
    info->handle = handle_create(HANDLE_INFO, info);
    return info->handle;
}

static struct info *info_env(struct rank *self)
{
    struct info **kept = rank_part(self, PART_INFO, sizeof *kept);

    if (!*kept) {
        *kept =
            environment_describe(self, world_command_of(self)->argc, world_command_of(self)->argv);
        (*kept)->handle = MPI_INFO_ENV;
    }
    return *kept;
}

int check_info(struct rank *self, const char *name, MPI_Info handle, struct info **info)
{
    *info = handle == MPI_INFO_ENV ? info_env(self) : handle_object(handle, HANDLE_INFO);
    return *info ? MPI_SUCCESS : FAIL_HANDLE(self, MPI_ERR_INFO, name, handle, "info object");
}

int check_hints(struct rank *self, const char *name, MPI_Info handle, struct info **info)
{
    *info = NULL;
    return handle == MPI_INFO_NULL ? MPI_SUCCESS : check_info(self, name, handle, info);
}

int check_info_key(struct rank *self, const char *name, const char *key)
{
    if (!key)
        return FAIL(self, MPI_ERR_INFO_KEY, "%s is a null pointer", name);
    if (!*key || strlen(key) >= MPI_MAX_INFO_KEY)
        return FAIL(self, MPI_ERR_INFO_KEY, "%s has %zu characters, outside 1 to %d", name,
                    strlen(key), MPI_MAX_INFO_KEY - 1);
    return MPI_SUCCESS;
}

int mpi_info_create(struct rank *self, MPI_Info *info)
{
    return mpi_info_dup(self, NULL, info);
}

int mpi_info_dup(struct rank *self, struct info *info, MPI_Info *newinfo)
{
    (void)self;
    *newinfo = info_publish(info_duplicate(info));
    return MPI_SUCCESS;
}

int mpi_info_free(struct rank *self, struct info *info)
{
    if (info->handle == MPI_INFO_ENV)
        return FAIL(self, MPI_ERR_INFO, "info is MPI_INFO_ENV, which cannot be freed");
    handle_destroy(info->handle);
    info_destroy(info);
    return MPI_SUCCESS;
}

int mpi_info_set(struct rank *self, struct info *info, const char *key, const char *value)
{
    if (!value)
        return FAIL(self, MPI_ERR_INFO_VALUE, "value is a null pointer");
    if (strlen(value) > MPI_MAX_INFO_VAL)
        return FAIL(self, MPI_ERR_INFO_VALUE, "value has %zu characters, but the most is %d",
                    strlen(value), MPI_MAX_INFO_VAL);
    info_set(info, key, value);
    return MPI_SUCCESS;
}

int mpi_info_delete(struct rank *self, struct info *info, const char *key)
{
    struct info_entry *entry = find(info, key);

    if (!entry)
        return FAIL(self, MPI_ERR_INFO_NOKEY, "key is \"%s\", which the info object lacks", key);
    free_entry(entry);
    info->count--;
    memmove(entry, entry + 1, (size_t)(info->entries + info->count - entry) * sizeof *entry);
    return MPI_SUCCESS;
}

/* Writes at most `length` characters, and a NUL after them. */
static void copy_clipped(char *to, const char *text, size_t length)
{
    length = strnlen(text, length);
    memcpy(to, text, length);
    to[length] = '\0';
}

int mpi_info_get(struct rank *self, struct info *info, const char *key, int valuelen, char *value,
                 int *flag)
{
    const char *found = info_get(info, key);

    (void)self;
    *flag = found != NULL;
    if (found)
        copy_clipped(value, found, (size_t)valuelen);
    return MPI_SUCCESS;
}

int mpi_info_get_valuelen(struct rank *self, struct info *info, const char *key, int *valuelen,
                          int *flag)
{
    const char *found = info_get(info, key);

    (void)self;
    *flag = found != NULL;
    if (found)
        *valuelen = (int)strlen(found);
    return MPI_SUCCESS;
}

int mpi_info_get_string(struct rank *self, struct info *info, const char *key, int *buflen,
                        char *value, int *flag)
{
    const char *found = info_get(info, key);
    int error = check_natural(self, "buflen", *buflen);

    if (!error)
        error = check_array(self, "value", value, *buflen);
    if (error)
        return error;
    *flag = found != NULL;
    if (!found)
        return MPI_SUCCESS;
    if (*buflen > 0)
        copy_clipped(value, found, (size_t)*buflen - 1);
    *buflen = (int)strlen(found) + 1;
    return MPI_SUCCESS;
}

int mpi_info_get_nkeys(struct rank *self, struct info *info, int *nkeys)
{
    (void)self;
    *nkeys = (int)info->count;
    return MPI_SUCCESS;
}

int mpi_info_get_nthkey(struct rank *self, struct info *info, int n, char *key)
{
    if ((size_t)n >= info->count)
        return FAIL(self, MPI_ERR_ARG, "n is %d, but the info object has %zu keys", n, info->count);
    copy_clipped(key, info->entries[n].key, MPI_MAX_INFO_KEY - 1);
    return MPI_SUCCESS;
}
