/*
 * The kernel thread behind one of a program's threads. It only lends its stack, its thread-local
 * variables and its identity, and sleeps. The simulation's thread runs the code, with the thread
 * pointer of the carrier: that switch takes no system call, and wakes no other core.
 */
#ifndef ORRERY_PROCESS_CARRIER_H
#define ORRERY_PROCESS_CARRIER_H

#include "engine/stacks.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/types.h>

/* The compiler takes the thread pointer for a constant, so it must not look across a change. */
#if __has_attribute(noipa)
#define OPAQUE __attribute__((noipa))
#else
#define OPAQUE __attribute__((noinline))
#endif

struct carrier {
    pthread_t handle;
    const struct image *image;
    atomic_int is_ready, is_released;
    void *result;

    /* Once it is ready. */
    _Atomic pid_t id;
    struct stack stack;
    char *thread_pointer;
};

/* As pthread_create(). */
int carrier_create(struct carrier **made, const pthread_attr_t *attributes);

/* Really waits. */
void carrier_await_ready(struct carrier *carrier);

/* Once nothing runs on its stack. It ends with that result, and frees itself. */
void carrier_release(struct carrier *carrier, void *result);

/* From one of these to the other, the caller is the carrier's thread. errno moves too. */
void carrier_enter(const struct carrier *carrier);
void carrier_leave(void);

/* Not NULL in between. */
extern const struct carrier *carrier_entered;

/* Around what needs a main thread's variables. They do nothing unless a carrier is entered. */
void carrier_step_out(void);
void carrier_step_in(void);

#endif
