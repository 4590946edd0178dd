/* Linking in a seeded order, and linking again. The order moves code, and so changes timings. */
#ifndef ORRERY_COMMANDS_SMPICC_RELINK_H
#define ORRERY_COMMANDS_SMPICC_RELINK_H

#include "commands/smpicc/compiler_wrapper.h"

/* compiler_wrapper_run(), with the options -relinkable, -shuffle=SEED and -relink=PROGRAM. */
_Noreturn void relink_run_wrapper(const struct language *language, int argc, char **argv);

#endif
