/*
 * The getopt() family. The C library hides where its scan has got to. So when another rank has
 * used it since, we replay the calls so far on the arguments in their first order.
 */
#include "libc/stand_in.h"

#include "base/memory.h"
#include "process/copies/mirrors.h"

#include <getopt.h>
#include <stdlib.h>

int __posix_getopt(int argc, char *const *argv, const char *letters);

enum dialect {
    SHORT_ONLY,
    POSIX_ORDER,
    LONG_TOO,
    LONG_FIRST
};

struct question {
    enum dialect dialect;
    int argc;
    char *const *argv;
    const char *letters;
    const struct option *names;
};

struct option_scan {
    int argc;
    char *const *argv;
    char **first_order;
    int *indices; /* optind as each call found it, since the program may move it */
    size_t calls, capacity;
    int index_reached;
};

static const struct option_scan *scan_in_library;

static int ask(struct question question, int *name_index)
{
    if (question.dialect == SHORT_ONLY)
        return REAL(getopt)(question.argc, question.argv, question.letters);
    if (question.dialect == POSIX_ORDER)
        return REAL(__posix_getopt)(question.argc, question.argv, question.letters);
    return (question.dialect == LONG_TOO ? REAL(getopt_long) : REAL(getopt_long_only))(
        question.argc, question.argv, question.letters, question.names, name_index);
}

/* A replay must not set the program's flags again. */
static struct option *without_flags(const struct option *names)
{
    size_t count = 0;

    if (!names)
        return NULL;
    while (names[count].name)
        count++;

    struct option *copy = duplicate(names, count + 1, sizeof *names);
    for (size_t i = 0; i < count; i++)
        copy[i].flag = NULL;
    return copy;
}

static void replay(const struct option_scan *scan, struct question question)
{
    int index = optind;
    int shows_errors = opterr;
    struct option *names = without_flags(question.names);

    optind = opterr = 0;
    ask((struct question){question.dialect, 1, question.argv, question.letters, names}, NULL);

    /* On a copy: the program's array is already as the replay leaves it, and may be constant. */
    char **argv = duplicate(scan->first_order, scan->argc, sizeof *argv);
    for (size_t i = 0; i < scan->calls; i++) {
        optind = scan->indices[i];
        ask((struct question){question.dialect, scan->argc, argv, question.letters, names}, NULL);
    }
    free(argv);
    free(names);
    optind = index;
    opterr = shows_errors;
    scan_in_library = scan;
}

static void end_scan(struct libc_state *state)
{
    if (!state->option_scan)
        return;
    if (scan_in_library == state->option_scan)
        scan_in_library = NULL;
    free(state->option_scan->first_order);
    free(state->option_scan->indices);
    free(state->option_scan);
    state->option_scan = NULL;
}

static struct option_scan *scan_for(struct libc_state *state, struct question question)
{
    struct option_scan *scan = state->option_scan;

    if (scan && scan->argv == question.argv && scan->argc == question.argc &&
        (optind > 1 || optind == scan->index_reached))
        return scan;
    end_scan(state);
    scan = state->option_scan = allocate_zeroed(1, sizeof *scan);
    scan->argc = question.argc;
    scan->argv = question.argv;
    scan->first_order = duplicate(question.argv, question.argc, sizeof *question.argv);
    return scan;
}

static int next_option(struct question question, int *name_index)
{
    if (question.argc < 1)
        return -1;

    struct libc_state *state = libc_state_in_use();
    struct option_scan *scan = scan_for(state, question);
    if (scan != scan_in_library)
        replay(scan, question);
    scan->indices = make_room(scan->indices, scan->calls, &scan->capacity, sizeof *scan->indices);
    scan->indices[scan->calls++] = optind;

    int option = ask(question, name_index);
    scan->index_reached = optind;
    mirrors_fetch(&optind);
    mirrors_fetch(&optarg);
    mirrors_fetch(&optopt);
    if (option == -1)
        end_scan(state);
    return option;
}

EXPORTED int getopt(int argc, char *const *argv, const char *letters)
{
    return next_option((struct question){SHORT_ONLY, argc, argv, letters, NULL}, NULL);
}

EXPORTED int __posix_getopt(int argc, char *const *argv, const char *letters)
{
    return next_option((struct question){POSIX_ORDER, argc, argv, letters, NULL}, NULL);
}

EXPORTED int getopt_long(int argc, char *const *argv, const char *letters,
                         const struct option *names, int *name_index)
{
    return next_option((struct question){LONG_TOO, argc, argv, letters, names}, name_index);
}

EXPORTED int getopt_long_only(int argc, char *const *argv, const char *letters,
                              const struct option *names, int *name_index)
{
    return next_option((struct question){LONG_FIRST, argc, argv, letters, names}, name_index);
}
