/* __libc_stack_end, by which runtimes such as R's know how deep their stack is. */
#ifndef ORRERY_PROCESS_STACK_END_H
#define ORRERY_PROCESS_STACK_END_H

#include "process/process.h"

/* On the process's own stack, before its program starts. */
void stack_end_give(struct process *self);

#endif
