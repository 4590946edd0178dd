#include "process/libc_state.h"

#include "base/memory.h"
#include "base/message.h"
#include "process/copies/copies.h"
#include "process/image/real.h"
#include "settings/settings.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static struct libc_state job_state, first_state;
static const struct libc_variables *const initial = &job_state.variables;
static FILE *job_input;

static struct swappers {
    libc_swapper **items;
    size_t count, capacity;
} swappers, thread_swappers;

static struct libc_variables read_variables(void)
{
    return (struct libc_variables){stdin, stdout, stderr, environ, optarg, optind, opterr, optopt};
}

static void write_variables(const struct libc_variables *variables)
{
    stdin = variables->input;
    stdout = variables->output;
    stderr = variables->errors;
    environ = variables->environment;
    optarg = variables->option_argument;
    optind = variables->option_index;
    opterr = variables->option_errors;
    optopt = variables->option_letter;
}

static bool variables_are_initial(void)
{
    return stdin == initial->input && stdout == initial->output && stderr == initial->errors &&
           environ == initial->environment && optarg == initial->option_argument &&
           optind == initial->option_index && opterr == initial->option_errors &&
           optopt == initial->option_letter;
}

struct libc_state *libc_state_of(struct process *process)
{
    if (!process->libc) {
        process->libc = allocate_zeroed(1, sizeof *process->libc);
        process->libc->variables = *initial;
    }
    return process->libc;
}

struct libc_state *libc_state_in_use(void)
{
    struct process *resident =
        UNLIKELY(lane_away) ? lane_away->image->resident : process_resident();

    return resident ? libc_state_of(resident) : &first_state;
}

struct libc_state *libc_state_of_globals(void)
{
    struct process *first = image_here()->first;

    return first && !settings.privatize ? libc_state_of(first) : libc_state_in_use();
}

void libc_state_snapshot(void)
{
    job_state.variables = read_variables();
    job_input = stdin;
}

void libc_state_adopt(struct process *first)
{
    first->libc = &first_state;
    /* What constructors have set so far is the job's, so nobody may change that array again. */
    job_state.environment = first_state.environment;
    first_state.environment = NULL;
    job_state.variables.environment = environ;
    job_state.variables.input = REAL(fopen)("/dev/null", "re");
    if (!initial->input)
        die("cannot open /dev/null: %s", strerror(errno));
}

static COLD void swap_whole(struct libc_state *leaving, const struct libc_state *entering)
{
    int own_errno = errno;

    leaving->variables = read_variables();
    write_variables(&entering->variables);
    for (size_t i = 0; i < swappers.count; i++)
        swappers.items[i](leaving, entering);
    errno = own_errno;
}

/* Apart, so that the usual swap calls nothing and saves no register. */
static COLD void swap_making_states(struct process *resident, struct process *next)
{
    if (swappers.count) {
        swap_whole(libc_state_of(resident), libc_state_of(next));
        return;
    }
    libc_state_of(resident)->variables = read_variables();
    write_variables(next->libc ? &next->libc->variables : initial);
}

void libc_state_swap(struct process *resident, struct process *next)
{
    if (UNLIKELY(swappers.count || (!resident->libc && !variables_are_initial()))) {
        swap_making_states(resident, next);
        return;
    }
    if (resident->libc)
        resident->libc->variables = read_variables();
    write_variables(next->libc ? &next->libc->variables : initial);
}

static void add_swapper(struct swappers *list, libc_swapper *swapper)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == swapper)
            return;
    list->items = make_room(list->items, list->count, &list->capacity, sizeof swapper);
    list->items[list->count++] = swapper;
}

void libc_state_on_swap(libc_swapper *swapper)
{
    add_swapper(&swappers, swapper);
}

static void swap_thread_state(struct libc_state *leaving, const struct libc_state *entering)
{
    for (size_t i = 0; i < thread_swappers.count; i++)
        thread_swappers.items[i](leaving, entering);
}

static void swap_unless_in_lanes(struct libc_state *leaving, const struct libc_state *entering)
{
    if (!image_first()->lane)
        swap_thread_state(leaving, entering);
}

void libc_state_on_thread_swap(libc_swapper *swapper)
{
    add_swapper(&thread_swappers, swapper);
    add_swapper(&swappers, swap_unless_in_lanes);
}

void libc_state_move_in(struct image_lane *lane, struct process *next)
{
    if (thread_swappers.count && lane->tenant != next)
        swap_thread_state(libc_state_of(lane->tenant), libc_state_of(next));
    lane->tenant = next;
}

void libc_state_set_aside(void)
{
    if (image_first()->lane)
        thread_pointer_move(spare_thread_pointer);
    swap_whole(libc_state_in_use(), &job_state);
}

char **libc_job_environment(void)
{
    return initial->environment;
}

FILE *libc_empty_input(void)
{
    return initial->input;
}

int libc_standard_descriptor(const FILE *stream)
{
    if (stream == job_input || stream == initial->input)
        return STDIN_FILENO;
    if (stream == initial->output)
        return STDOUT_FILENO;
    return stream == initial->errors ? STDERR_FILENO : -1;
}
