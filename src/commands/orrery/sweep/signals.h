/* A sweep holds back the signals that would end it, and takes them only when it waits. */
#ifndef ORRERY_COMMANDS_ORRERY_SWEEP_SIGNALS_H
#define ORRERY_COMMANDS_ORRERY_SWEEP_SIGNALS_H

#include <sys/types.h>

void signals_hold(void);
void signals_release(void);

/* Waits for SIGCHLD or for an order to stop, and gives which. Gives 0 once the time has passed. */
int signals_wait(double seconds);

/* A child that is sent `farewell` when we end, however that is. */
pid_t fork_dependant(int farewell);

/* Ends as if the signal had never been held. */
_Noreturn void end_by_signal(int number);

#endif
