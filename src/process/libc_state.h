/* The state that the C library keeps once per process, for the processes that use any of it. */
#ifndef ORRERY_PROCESS_LIBC_STATE_H
#define ORRERY_PROCESS_LIBC_STATE_H

#include "process/process.h"

#include <stdio.h>

/* The library's public variables, which the program reads and writes directly. */
struct libc_variables {
    FILE *input, *output, *errors;
    char *option_argument;
    int option_index, option_errors, option_letter;
};

/* Each pointer is NULL until the stand-in that owns it needs it. */
struct libc_state {
    struct libc_variables variables; /* while another process is loaded */
    struct exit_handler *exit_handlers, *thread_exit_handlers, *quick_exit_handlers;
    struct generators *generators;
    struct option_scan *option_scan;
    char *next_token;
    char **long_arguments;
};

/* That of the loaded process, made if need be. Before the launch, that of the first to be. */
struct libc_state *libc_state_in_use(void);

/* Notes the library's variables before any constructor can change them. */
void libc_state_snapshot(void);

/* Hands to the first process what constructors have made so far. */
void libc_state_adopt(struct process *first);

void libc_state_swap(struct process *loaded, const struct process *next);

/* Streams that are at their end, and that discard. They stay open. */
FILE *libc_empty_input(void);
FILE *libc_discarded_output(void);

/* Whether other processes may be using the stream. */
bool libc_stream_is_shared(const FILE *stream);

#endif
