#include "mpi/objects/info.h"

#include "base/list.h"
#include "base/map.h"
#include "base/memory.h"
#include "mpi/calls/info.h"

#include <stdlib.h>
#include <string.h>

struct info_entry {
    struct list in_order;
    char *value;
    char key[];
};

/* An entry and its index. The head of the list stands at both -1 and the count. */
struct position {
    struct list *link;
    long index;
};

struct info {
    struct list entries;
    struct map by_key;
    struct position last_read; /* by MPI_Info_get_nthkey, which is called for each index in turn */
    MPI_Info handle;
};

static struct info_entry *entry_at(const struct list *link)
{
    return CONTAINER_OF(link, struct info_entry, in_order);
}

static void forget_last_read(struct info *info)
{
    info->last_read = (struct position){&info->entries, -1};
}

struct info *info_create(void)
{
    struct info *info = allocate_zeroed(1, sizeof *info);

    list_init(&info->entries);
    forget_last_read(info);
    return info;
}

struct info *info_duplicate(const struct info *info)
{
    struct info *copy = info_create();

    info_merge(copy, info);
    return copy;
}

static void free_entry(void *entry)
{
    free(((struct info_entry *)entry)->value);
    free(entry);
}

void info_destroy(struct info *info)
{
    if (!info)
        return;
    map_destroy(&info->by_key, free_entry);
    free(info);
}

static struct info_entry *find(const struct info *info, const char *key)
{
    return info ? map_get_text(&info->by_key, key) : NULL;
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
        entry = allocate_zeroed(1, sizeof *entry + strlen(key) + 1);
        memcpy(entry->key, key, strlen(key) + 1);
        list_append(&info->entries, &entry->in_order);
        *map_slot_text(&info->by_key, key) = entry;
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
    if (!changes)
        return;
    LIST_EACH (link, &changes->entries)
        info_set(info, entry_at(link)->key, entry_at(link)->value);
}

void info_publish_as(struct info *info, MPI_Info predefined)
{
    info->handle = predefined;
}

MPI_Info info_publish(struct info *info)
{
    info->handle = handle_create(HANDLE_INFO, info);
    return info->handle;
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
    struct info_entry *entry = map_remove(&info->by_key, key, strlen(key));

    if (!entry)
        return FAIL(self, MPI_ERR_INFO_NOKEY, "key is \"%s\", which the info object lacks", key);
    if (info->last_read.link == &entry->in_order)
        info->last_read = (struct position){entry->in_order.previous, info->last_read.index - 1};
    else
        forget_last_read(info);
    list_remove(&entry->in_order);
    free_entry(entry);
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
    *nkeys = (int)info->by_key.count;
    return MPI_SUCCESS;
}

static const struct info_entry *nth_entry(struct info *info, long n)
{
    const struct position ends[] = {{&info->entries, -1},
                                    {&info->entries, (long)info->by_key.count}};
    struct position at = info->last_read;

    for (size_t i = 0; i < LENGTH_OF(ends); i++)
        if (labs(ends[i].index - n) < labs(at.index - n))
            at = ends[i];
    for (; at.index < n; at.index++)
        at.link = at.link->next;
    for (; at.index > n; at.index--)
        at.link = at.link->previous;
    info->last_read = at;
    return entry_at(at.link);
}

int mpi_info_get_nthkey(struct rank *self, struct info *info, int n, char *key)
{
    if ((size_t)n >= info->by_key.count)
        return FAIL(self, MPI_ERR_ARG, "n is %d, but the info object has %zu keys", n,
                    info->by_key.count);
    copy_clipped(key, nth_entry(info, n)->key, MPI_MAX_INFO_KEY - 1);
    return MPI_SUCCESS;
}
