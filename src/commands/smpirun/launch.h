/* Starts a program so that our library is the MPI that it gets. */
#ifndef ORRERY_COMMANDS_SMPIRUN_LAUNCH_H
#define ORRERY_COMMANDS_SMPIRUN_LAUNCH_H

#include "commands/common/command.h"

/* `program` is its name and arguments; `wrapper` may be empty. Refuses a program of another MPI. */
_Noreturn void launch(struct command *wrapper, struct command *program);

#endif
