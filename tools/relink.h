/* Linking in a seeded order, and linking again. The order moves code, and so changes timings. */
#ifndef ORRERY_TOOLS_RELINK_H
#define ORRERY_TOOLS_RELINK_H

#include "compiler_wrapper.h"

/* compiler_wrapper_run(), with the options -relinkable, -shuffle=SEED and -relink=PROGRAM. */
_Noreturn void relink_run_wrapper(const struct language *language, int argc, char **argv);

#endif
