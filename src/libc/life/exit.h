/* A rank's exit. */
#ifndef ORRERY_LIBC_LIFE_EXIT_H
#define ORRERY_LIBC_LIFE_EXIT_H

/* Call it before the first rank runs. It also catches the C library's own calls, as from err(). */
void exits_start(void);

/* exit(), under a name that neither the program nor a sanitizer can take over. */
_Noreturn void exit_rank(int status);

/* Once all ranks have ended: exits through the handlers and destructors that they share. */
_Noreturn void exit_job(int status);

struct exit_handler;

/* The destructors of a thread's own variables. */
void exit_run_thread_handlers(struct exit_handler **handlers);

#endif
