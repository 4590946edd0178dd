/* Starts a program so that our library is the MPI that it gets. */
#ifndef ORRERY_TOOLS_LAUNCH_H
#define ORRERY_TOOLS_LAUNCH_H

#include "command.h"

/* `program` is its name and arguments; `wrapper` may be empty. Refuses a program of another MPI. */
_Noreturn void launch(struct command *wrapper, struct command *program);

#endif
