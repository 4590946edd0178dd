#include "process/libc_state.h"

#include "base/memory.h"
#include "base/message.h"
#include "process/real.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static struct libc_state first_state;
static struct libc_variables initial;
static FILE *job_input, *discarded_output;

static struct libc_variables read_variables(void)
{
    return (struct libc_variables){stdin, stdout, stderr, optarg, optind, opterr, optopt};
}

static void write_variables(const struct libc_variables *variables)
{
    stdin = variables->input;
    stdout = variables->output;
    stderr = variables->errors;
    optarg = variables->option_argument;
    optind = variables->option_index;
    opterr = variables->option_errors;
    optopt = variables->option_letter;
}

static bool variables_are_initial(void)
{
    return stdin == initial.input && stdout == initial.output && stderr == initial.errors &&
           optarg == initial.option_argument && optind == initial.option_index &&
           opterr == initial.option_errors && optopt == initial.option_letter;
}

static struct libc_state *state_of(struct process *process)
{
    if (!process->libc)
        process->libc = allocate_zeroed(1, sizeof *process->libc);
    return process->libc;
}

struct libc_state *libc_state_in_use(void)
{
    return process_loaded ? state_of(process_loaded) : &first_state;
}

void libc_state_snapshot(void)
{
    initial = read_variables();
    job_input = stdin;
}

static FILE *open_null_device(const char *mode)
{
    FILE *stream = REAL(fopen)("/dev/null", mode);

    if (!stream)
        die("cannot open /dev/null: %s", strerror(errno));
    return stream;
}

void libc_state_adopt(struct process *first)
{
    first->libc = &first_state;
    initial.input = open_null_device("re");
}

void libc_state_swap(struct process *loaded, const struct process *next)
{
    if (loaded->libc || UNLIKELY(!variables_are_initial()))
        state_of(loaded)->variables = read_variables();
    write_variables(next->libc ? &next->libc->variables : &initial);
}

FILE *libc_empty_input(void)
{
    return initial.input;
}

FILE *libc_discarded_output(void)
{
    if (!discarded_output)
        discarded_output = open_null_device("we");
    return discarded_output;
}

bool libc_stream_is_shared(const FILE *stream)
{
    return stream == job_input || stream == initial.input || stream == initial.output ||
           stream == initial.errors || stream == discarded_output;
}
