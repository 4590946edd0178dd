/*
 * What a copy of the program needs besides its objects, to run on any kernel thread: thread-local
 * variables of its own, and those of the C library, behind a thread pointer that goes with it.
 */
#ifndef ORRERY_PROCESS_IMAGE_LANE_H
#define ORRERY_PROCESS_IMAGE_LANE_H

#include "base/compiler.h"
#include "process/image/object.h"

struct image_lane {
    void *thread_pointer;
    bool is_lent;           /* to a worker: nobody else may use it, or swap its data */
    struct process *tenant; /* whose values its thread-specific keys hold */
    struct range busy_code; /* the object that last called MPI */
    uintptr_t busy_shift;   /* and its distance from its original */
    size_t number;
    struct image *image;
    void **variables; /* where its program has those of copies/mirrors.h */
};

/* The lane whose resident this kernel thread runs as a worker, away from the simulation. Or NULL.
 */
extern _Thread_local struct image_lane *lane_away INITIAL_EXEC;

/* False in the threads that a program starts, which keep their own pointers. */
extern _Thread_local bool thread_follows_lanes INITIAL_EXEC;

/* Returns once the lane is not lent. Any process may be resident then. */
extern void (*lane_reclaim)(struct image_lane *lane);

bool thread_pointer_may_move(void);

/* The compiler may have kept the address of errno: do not use one on both sides of a move. */
static inline void thread_pointer_move(void *pointer)
{
#ifdef __x86_64__
    __asm__ volatile("wrfsbase %0" : : "r"(pointer) : "memory");
#endif
    (void)pointer;
}

static inline void *thread_pointer_now(void)
{
    void *pointer = NULL;

#ifdef __x86_64__
    __asm__ volatile("mov %%fs:0, %0" : "=r"(pointer));
#endif
    return pointer;
}

static inline void lane_enter(struct image_lane *lane)
{
    if (UNLIKELY(lane->is_lent))
        lane_reclaim(lane);
    if (thread_pointer_now() != lane->thread_pointer && thread_follows_lanes)
        thread_pointer_move(lane->thread_pointer);
}

#endif
