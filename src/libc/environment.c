/* The environment. A rank shares the job's array until it first changes something. */
#include "libc/stand_in.h"

#include "libc/environment.h"

#include "base/memory.h"
#include "libc/topology.h"
#include "process/copies/mirrors.h"
#include "process/threads/pthreads.h"
#include "settings/launchers.h"

#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <time.h>
#include <unistd.h>

struct environment {
    char **entries;
    size_t capacity;
    /* All that setenv() has made, as the program may still hold what getenv() gave. */
    char **made;
    size_t made_count, made_capacity;
    char **own_variables; /* once it has had them */
    char **outgrown;      /* by those, in a getenv(): another thread may still be reading it */
};

char **(*environment_own_variables)(const struct process *process);

static void follow_time_zone(struct libc_state *leaving, const struct libc_state *entering)
{
    if (leaving->environment || entering->environment)
        tzset();
}

static size_t count_entries(char **entries)
{
    size_t count = 0;

    while (entries && entries[count])
        count++;
    return count;
}

static void set_environ(char **entries)
{
    environ = entries;
    mirrors_fetch(&environ);
}

static void add_own_variables(struct environment *own, char **variables)
{
    size_t capacity = count_entries(environ) + count_entries(variables) + 2;
    char **entries = allocate_zeroed(capacity, sizeof *entries);
    size_t count = 0;

    for (char **entry = environ; entry && *entry; entry++)
        if (!is_launcher_variable(*entry))
            entries[count++] = *entry;
    for (char **entry = variables; *entry; entry++)
        entries[count++] = *entry;
    own->outgrown = own->entries;
    own->own_variables = variables;
    own->capacity = capacity;
    set_environ(own->entries = entries);
}

void environment_complete(void)
{
    struct process *resident = process_resident();

    if (!environment_own_variables || !resident)
        return;

    struct libc_state *state = libc_state_of(resident);
    if (!state->environment)
        state->environment = allocate_zeroed(1, sizeof *state->environment);
    if (!state->environment->own_variables)
        add_own_variables(state->environment, environment_own_variables(resident));
}

static void complete_for(const char *name)
{
    if (environment_own_variables && is_launcher_variable(name))
        environment_complete();
}

/* Makes `environ` the rank's own array, with room for one more entry. */
static struct environment *own_environment(const char *name, size_t length)
{
    complete_for(name);

    struct libc_state *state = libc_state_in_use();
    size_t count = count_entries(environ);

    if (!state->environment)
        state->environment = allocate_zeroed(1, sizeof *state->environment);
    if (length == 2 && strncmp(name, "TZ", length) == 0)
        libc_state_on_swap(follow_time_zone);

    struct environment *own = state->environment;
    if (environ != own->entries || count + 2 > own->capacity) {
        char **entries = allocate_zeroed(2 * count + 2, sizeof *entries);
        for (size_t i = 0; i < count; i++)
            entries[i] = environ[i];
        free(own->entries);
        set_environ(own->entries = entries);
        own->capacity = 2 * count + 2;
    }
    return own;
}

/* The entry of that name, or else the end of the array. */
static char **find(char **entries, const char *name, size_t length)
{
    while (*entries && !(strncmp(*entries, name, length) == 0 && (*entries)[length] == '='))
        entries++;
    return entries;
}

static void put(char *entry, size_t name_length)
{
    char **place = find(own_environment(entry, name_length)->entries, entry, name_length);

    if (!*place)
        place[1] = NULL;
    *place = entry;
}

static bool is_name(const char *name)
{
    /* The header promises that it is not null, but the C library checks all the same. */
    __asm__("" : "+r"(name));
    return name && *name && !strchr(name, '=');
}

static char *value_of(const char *name)
{
    size_t length = strlen(name);

    complete_for(name);

    char *entry = environ && length > 0 ? *find(environ, name, length) : NULL;
    return entry ? entry + length + 1 : NULL;
}

EXPORTED char *getenv(const char *name)
{
    char *value = value_of(name);

    if (value || !topology_is_told_by(name) || value_of("HWLOC_XMLFILE") ||
        value_of("HWLOC_FSROOT"))
        return value;
    return topology_variable(name);
}

EXPORTED char *secure_getenv(const char *name)
{
    return getauxval(AT_SECURE) ? NULL : getenv(name);
}

EXPORTED int setenv(const char *name, const char *value, int overwrites)
{
    if (!is_name(name))
        return fail_with(EINVAL);

    const char *current = value_of(name);
    if (current && (!overwrites || strcmp(current, value) == 0))
        return 0;

    struct environment *own = own_environment(name, strlen(name));
    own->made = make_room(own->made, own->made_count, &own->made_capacity, sizeof *own->made);
    own->made[own->made_count] = format_text("%s=%s", name, value);
    put(own->made[own->made_count++], strlen(name));
    return 0;
}

EXPORTED int unsetenv(const char *name)
{
    if (!is_name(name))
        return fail_with(EINVAL);

    size_t length = strlen(name);
    char **place = own_environment(name, length)->entries;
    while (*(place = find(place, name, length)))
        for (char **entry = place; *entry; entry++)
            entry[0] = entry[1];
    return 0;
}

EXPORTED int putenv(char *entry)
{
    const char *equals = strchr(entry, '=');

    if (!equals)
        return unsetenv(entry);
    put(entry, (size_t)(equals - entry));
    return 0;
}

EXPORTED int clearenv(void)
{
    environment_complete();
    set_environ(NULL);
    return 0;
}
