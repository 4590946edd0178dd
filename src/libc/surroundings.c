/* The working directory, the umask and the locale. */
#include "libc/stand_in.h"

#include "base/map.h"
#include "base/memory.h"
#include "process/directory.h"

#include <locale.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PERMISSIONS = 0777
};

static mode_t job_umask;
static const char *job_locale;

/* A child of vfork() shares our memory, but nothing that the kernel keeps. */
static bool is_in_job(void)
{
    return REAL(getpid)() == job_pid;
}

EXPORTED int chdir(const char *path)
{
    if (!is_in_job())
        return REAL(chdir)(path);
    take_turn();

    int error = directory_change(path);
    return error ? fail_with(error) : 0;
}

EXPORTED int fchdir(int descriptor)
{
    if (!is_in_job())
        return REAL(fchdir)(descriptor);

    int error = directory_change_to_open(descriptor);
    return error ? fail_with(error) : 0;
}

static void swap_umasks(struct libc_state *leaving, const struct libc_state *entering)
{
    if (leaving->umask_change != entering->umask_change)
        REAL(umask)(job_umask ^ entering->umask_change);
}

EXPORTED mode_t umask(mode_t mask)
{
    mode_t previous = REAL(umask)(mask);

    if (is_in_job()) {
        struct libc_state *state = libc_state_in_use();
        job_umask = previous ^ state->umask_change;
        state->umask_change = (mask & PERMISSIONS) ^ job_umask;
        libc_state_on_swap(swap_umasks);
    }
    return previous;
}

/* The same pointer for the same text, for good. */
static const char *lasting(const char *name)
{
    static struct map names;
    void **slot = map_slot_text(&names, name);

    if (!*slot)
        *slot = duplicate_text(name);
    return *slot;
}

static void swap_locales(struct libc_state *leaving, const struct libc_state *entering)
{
    if (leaving->locale != entering->locale)
        REAL(setlocale)(LC_ALL, entering->locale ? entering->locale : job_locale);
}

EXPORTED char *setlocale(int category, const char *name)
{
    if (!job_locale)
        job_locale = lasting(REAL(setlocale)(LC_ALL, NULL));

    const char *result = REAL(setlocale)(category, name);
    if (!result)
        return NULL;
    /* The library's own copy goes when another rank's locale comes. */
    result = lasting(result);
    if (name) {
        const char *whole = lasting(REAL(setlocale)(LC_ALL, NULL));
        libc_state_in_use()->locale = whole == job_locale ? NULL : whole;
        libc_state_on_swap(swap_locales);
    }
    return (char *)result;
}

static void swap_thread_locales(struct libc_state *leaving, const struct libc_state *entering)
{
    leaving->thread_locale =
        REAL(uselocale)(entering->thread_locale ? entering->thread_locale : LC_GLOBAL_LOCALE);
}

EXPORTED locale_t uselocale(locale_t locale)
{
    if (locale && process_running() && process_current->in_program)
        libc_state_on_thread_swap(swap_thread_locales);
    return REAL(uselocale)(locale);
}
