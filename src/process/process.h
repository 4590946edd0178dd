/* What makes a rank a process: its own data, arguments, clocks and exit. */
#ifndef ORRERY_PROCESS_PROCESS_H
#define ORRERY_PROCESS_PROCESS_H

#include "engine/thread.h"
#include "model/host/cpu.h"
#include "process/image/addresses.h"
#include "process/image/image.h"
#include "process/plugins.h"

#include <stdbool.h>
#include <stdint.h>

struct process {
    struct thread thread;
    struct cpu *cpu;
    int index; /* among all the processes ever launched */

    bool in_program;   /* false during MPI calls and whatever else we do on its behalf */
    bool is_timed;     /* whether its bursts are measured */
    bool is_unbenched; /* between smpi_bench_end() and smpi_bench_begin() */
    bool has_slept;    /* since it was last switched to */
    bool has_run_destructors;
    bool has_signals_due;
    bool has_threads;      /* it has started one: see threads/pthreads.h */
    bool is_studied;       /* stepped, to see whether it is in a loop that only waits */
    bool is_call_harmless; /* to that study */
    bool is_on_trial;      /* its bursts show what cold caches cost: see compute/warming */
    bool is_napping;       /* through turns of a loop that only waits; resuming it ends that */
    bool has_lane;         /* its image is one of several copies of the program */
    unsigned ties; /* frames of ours that its code will return to: it goes to no worker meanwhile */
    uint16_t open_samples; /* how many sampled blocks it is inside */

    struct image *image;
    char *store; /* of its data, while it is not resident */
    double flops_done, seconds_slept;
    double speedup; /* of the functions that it is inside, by -speedup. Else 0 */
    struct {
        uint64_t trail;           /* a digest of its latest calls */
        uint64_t calls;           /* the same of the last two, which name the place of a burst */
        double ended_at;          /* its latest stint, in real time */
        float seconds;            /* of the present burst, as measured */
        float coldness;           /* what it has been divided by for cold caches; or 0 */
        float excused;            /* seconds of interrupts, of late */
        uint16_t count;           /* of its bursts, which wraps around */
        bool is_warm : 1;         /* its memory was fetched for the burst */
        bool is_spot_checked : 1; /* it was not, to see what that costs */
        bool is_uncorrected : 1;  /* what is known of cold caches does not apply */
        unsigned after_probe : 2; /* so many more long bursts may miss what that has evicted */
        unsigned char states;     /* a bit for each state that its cores were in */
    } pace;
    struct glances *glances;   /* NULL until it reads a clock very often */
    struct holdings *holdings; /* NULL until its memory is followed */
    struct looking *looking;   /* NULL until it polls or reads a clock */
    struct outing *outing;     /* NULL until workers consider it */
    struct libc_state *libc;   /* NULL until it needs any */
};

/* Whose code or callback runs. NULL otherwise. */
extern struct process *process_current;

/* The process that ran last, whose data and state are all in place. NULL before the launch. */
static inline struct process *process_resident(void)
{
    return image_here()->resident;
}

static inline bool process_is_resident(const struct process *process)
{
    return process == process_resident();
}

/*
 * Whether a sleep or a reading of a clock must catch up, as it would else miss a store of another
 * process that shares its memory, or pass its own alarm by.
 */
bool process_is_in_lockstep(const struct process *process);

/* If set, called on the process's stack after its exit handlers, once the engine has caught up. */
extern void (*process_on_exit)(struct process *self, int status);

/*
 * Starts `count` processes of the program at `date`. They lie `stride` bytes apart in zeroed
 * memory. `hosts` and `argv` are not kept. Never suspends, and may be called from any stack.
 */
void processes_launch(struct image *program, struct process *first, size_t stride, size_t count,
                      const uint32_t *hosts, int argc, char **argv, double date);

/* Only for process_at(). */
extern struct process_array {
    char *first;
    size_t stride, count;
} processes_of_first_launch;
struct process *process_of_later_launch(size_t index);

static inline struct process *process_at(size_t index)
{
    const struct process_array *array = &processes_of_first_launch;

    if (UNLIKELY(index >= array->count))
        return process_of_later_launch(index);
    return (struct process *)(array->first + index * array->stride);
}

size_t process_count(void);

/* Only for the next. */
void *process_locate_in_idle_image(const struct process *process, const void *address);

/* Where that address of that process is, until another process runs or is visited. */
static inline void *process_locate(const struct process *process, const void *address)
{
    const struct image *image = process->image;

    if (process_is_resident(process))
        return (void *)address;
    if (UNLIKELY(image != image_here()))
        return process_locate_in_idle_image(process, address);

    void *place = segments_locate(&image->data, process->store, address);
    return UNLIKELY(image->plugins) && place == address ? plugins_locate(process, address) : place;
}

/* The site of a call, from its return address: the same for all copies of a program. */
static inline uintptr_t process_site(const struct process *self, const void *return_address)
{
    uintptr_t site = (uintptr_t)return_address - 1;

    return UNLIKELY(self->has_lane) ? lane_original_site(self->image->lane, site) : site;
}

/* On its own stack. It tells apart the callers of one site, and is the same in all ranks. */
static inline uintptr_t process_stack_level(const struct process *self)
{
    return (uintptr_t)__builtin_frame_address(0) - (uintptr_t)self->thread.context.stack.bottom;
}

/* Whether [low, high) is neither wholly inside one swapped segment nor wholly outside them all. */
bool process_straddles(const struct process *process, const void *low, const void *high);

/* Makes the process resident and current. Returns the one that was. Either may be NULL. */
struct process *process_visit(struct process *process);

/* May suspend. End the burst first, or the clock lacks the latest computation. */
void process_sleep(struct process *self, double seconds);

#endif
