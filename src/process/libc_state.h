/* The state that the C library keeps once per process, for the processes that use any of it. */
#ifndef ORRERY_PROCESS_LIBC_STATE_H
#define ORRERY_PROCESS_LIBC_STATE_H

#include "process/process.h"

#include <locale.h>
#include <stdio.h>
#include <sys/types.h>

/* The library's public variables, which the program reads and writes directly. */
struct libc_variables {
    FILE *input, *output, *errors;
    char **environment;
    char *option_argument;
    int option_index, option_errors, option_letter;
};

/* Where one of a process's threads may run. */
struct binding {
    const struct affinity *affinity;
    unsigned number; /* the main thread has 0 */
};

/* A call of the C library in which a process is suspended, for the report of a deadlock. */
struct stuck {
    const char *call;
    void (*describe)(const struct stuck *stuck, char *text, size_t size); /* or NULL */
};

/* Each field belongs to one file. It is zero until that needs it, and zero means "as the job's". */
struct libc_state {
    struct libc_variables variables; /* while another process is resident */
    struct exit_handler *exit_handlers, *thread_exit_handlers, *quick_exit_handlers;
    struct generators *generators;
    struct option_scan *option_scan;
    char *next_token;
    char **long_arguments;
    struct environment *environment;
    struct directory *directory;
    mode_t umask_change; /* the bits in which it differs from the job's */
    const char *locale;
    locale_t thread_locale;
    struct results *results;
    struct held_lines *held_lines;
    struct descriptors *descriptors;
    struct signals *signals;
    struct alarm *alarms;
    struct next_alarm {
        bool is_set;
        double date; /* 0 for one on a CPU clock */
    } next_alarm;
    struct thread_keys *thread_keys;
    struct roster *pthreads;
    struct plugin_use *plugins;
    struct binding binding; /* of the main thread */
    struct child *children;
    struct command_pipe *command_pipes;
    struct fork_handlers *fork_handlers;
    struct hold *holds;
    const struct stuck *stuck;
    struct trampoline *trampolines;
    struct stack_end {
        void **variable, *value;
    } stack_end;
};

/* Made if need be. */
struct libc_state *libc_state_of(struct process *process);

/* That of the resident process. Before the launch, that of the first to be. */
struct libc_state *libc_state_in_use(void);

/* For what constructors set up: as above, or the first process's if all share their globals. */
struct libc_state *libc_state_of_globals(void);

/* Notes the library's variables before any constructor can change them. */
void libc_state_snapshot(void);

/* Hands to the first process what constructors have made so far. */
void libc_state_adopt(struct process *first);

void libc_state_swap(struct process *resident, struct process *next);

/*
 * For state that the kernel or the library holds. Stand-ins ask for this when a process first
 * changes such state, so that other jobs pay nothing for it. Asking again does nothing.
 */
typedef void libc_swapper(struct libc_state *leaving, const struct libc_state *entering);
void libc_state_on_swap(libc_swapper *swapper);

/* The same for state behind the thread pointer. In a job with lanes, the second swaps it. */
void libc_state_on_thread_swap(libc_swapper *swapper);
void libc_state_move_in(struct image_lane *lane, struct process *next);

/* From now on the working directory, locale and so on are those that the job started with. */
void libc_state_set_aside(void);

/* What the ranks of the first program start with. */
char **libc_job_environment(void);

/* A stream that is at its end. It stays open. */
FILE *libc_empty_input(void);

/* 0, 1 or 2 for a standard stream, which other processes may be using too. Else -1. */
int libc_standard_descriptor(const FILE *stream);

static inline bool process_has_alarm(const struct process *process)
{
    return process->libc && process->libc->next_alarm.is_set;
}

#endif
