/* Calls that may read wild addresses, as an unwinder does where code misdescribes its frame. */
#ifndef ORRERY_PROCESS_SAFE_CALLS_H
#define ORRERY_PROCESS_SAFE_CALLS_H

/* On any thread, and in handlers. The function is abandoned at a fault, so it must hold no lock. */
void safe_call(void (*function)(void *context), void *context);

/* In a handler of faults. Returns unless this one was in such a call. */
void safe_calls_abandon(void);

#endif
