#include "process/process.h"

#include "base/memory.h"
#include "process/carrier.h"
#include "process/console.h"
#include "process/copies/copies.h"
#include "process/image/real.h"
#include "process/image/room.h"
#include "process/image/stores.h"
#include "process/libc_state.h"
#include "process/life.h"
#include "settings/settings.h"

#include <alloca.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    /* Longer arguments go to the heap, so that a small program stays within one page of stack. */
    MOST_ARGUMENT_BYTES_ON_STACK = 256,
    STATUS_MASK = 0xff,
};

/* The processes of one call to processes_launch(). */
struct launch {
    char *first;
    size_t stride, first_index;
    int argc;
    char *arguments; /* end to end, each with its terminator */
    size_t argument_bytes;
};

struct process *process_current;
struct process_array processes_of_first_launch;
_Thread_local bool on_simulation_thread;
pid_t job_pid;
bool in_forked_child;
void (*process_program)(struct process *self, int argc, char **argv);
void (*process_on_exit)(struct process *self, int status);
struct process_outcome processes_outcome;
bool processes_are_failing;

static struct {
    struct launch *items;
    size_t count, capacity;
} launches;

static size_t launched_count;

static const struct launch *launch_of(size_t index)
{
    size_t low = 0;
    size_t high = launches.count;

    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (launches.items[middle].first_index <= index)
            low = middle;
        else
            high = middle;
    }
    return &launches.items[low];
}

struct process *process_of_later_launch(size_t index)
{
    const struct launch *launch = launch_of(index);

    return (struct process *)(launch->first + (index - launch->first_index) * launch->stride);
}

size_t process_count(void)
{
    return launched_count;
}

void *process_locate_in_idle_image(const struct process *process, const void *address)
{
    const struct image *image = process->image;
    void *place = (void *)address;

    if (process != image->resident)
        place = segments_locate(&image->data, process->store, address);
    if (place == address)
        place = plugins_locate(process, address);
    /* Unless a guest is in use, the first program has its variables in the room. */
    if (place != address || !(image->guest || image_here()->guest) || !image->room)
        return place;
    return room_locate(image->room, address);
}

bool process_straddles(const struct process *process, const void *low, const void *high)
{
    const struct image *image = process->image;

    return segments_straddle(&image->data, low, high) ||
           (UNLIKELY(image->plugins) && plugins_straddle(image, low, high)) ||
           (UNLIKELY(image != image_here()) && room_straddles(low, high));
}

static ALWAYS_INLINE void make_resident(struct process *process)
{
    struct image *image = process->image;

    if (UNLIKELY(image->lane))
        lane_enter(image->lane);

    struct process *leaving = process_resident();
    if (process == leaving)
        return;
    console_collect();
    if (UNLIKELY(image != image_here()))
        image_use(image);
    trackers_look();
    if (image->resident != process)
        segments_swap(&image->data, image->resident->store, process->store);
    libc_state_swap(leaving, process);
    if (UNLIKELY(image->lane))
        libc_state_move_in(image->lane, process);
    image->resident = process;
}

/* Another process's callback needs its main thread's variables, whichever thread comes to it. */
static COLD void visit_from_carrier(struct process *process)
{
    carrier_step_out();
    make_resident(process);
    if (&process->thread == thread_running)
        carrier_step_in();
}

struct process *process_visit(struct process *process)
{
    struct process *previous = process_current;

    if (process && UNLIKELY(carrier_entered))
        visit_from_carrier(process);
    else if (process)
        make_resident(process);
    process_current = process;
    return previous;
}

static void prepare(struct thread *thread)
{
    struct process *process = CONTAINER_OF(thread, struct process, thread);

    make_resident(process);
    process->has_slept = false;
    process_current = process;
}

static void set_aside(void)
{
    process_current = NULL;
}

static void unpack_arguments(const struct launch *launch, char **argv)
{
    char *text = memcpy(argv + launch->argc + 1, launch->arguments, launch->argument_bytes);

    for (int i = 0; i < launch->argc; i++) {
        argv[i] = text;
        text += strlen(text) + 1;
    }
    argv[launch->argc] = NULL;
}

static void live(struct thread *thread)
{
    struct process *self = CONTAINER_OF(thread, struct process, thread);
    const struct launch *launch = launch_of(self->index);
    size_t bytes = (launch->argc + 1) * sizeof(char *) + launch->argument_bytes;
    char **argv = NULL;

    if (bytes <= MOST_ARGUMENT_BYTES_ON_STACK)
        argv = alloca(bytes);
    else
        argv = libc_state_in_use()->long_arguments = allocate(bytes, 1);
    unpack_arguments(launch, argv);
    process_program(self, launch->argc, argv);
}

static void pack_arguments(struct launch *launch, char **argv)
{
    for (int i = 0; i < launch->argc; i++)
        launch->argument_bytes += strlen(argv[i]) + 1;

    char *text = launch->arguments = allocate(launch->argument_bytes, 1);
    for (int i = 0; i < launch->argc; i++)
        text = stpcpy(text, argv[i]) + 1;
}

static void settle_in(struct process *process, struct image *image, char *store)
{
    process->image = image;
    process->has_lane = image_is_copied(image);
    process->store = store;
    if (!image->resident)
        image->resident = process;
    if (image->lane && !image->lane->tenant)
        image->lane->tenant = process;
    if (!image->first || (!settings.privatize && image->living_count == 0))
        image->first = process;
    image->living_count++;
}

/* The stores of `count` processes from the next on, for each lane that the program has. */
static struct store_arena *create_stores(struct image *program, size_t count)
{
    size_t arena_count = image_is_copied(program) ? lane_count : 1;
    struct store_arena *arenas = allocate_zeroed(arena_count, sizeof *arenas);
    size_t *counts = allocate_zeroed(arena_count, sizeof *counts);

    if (arena_count == 1)
        *counts = count;
    for (size_t i = 0; arena_count > 1 && i < count; i++)
        counts[copies_deal(program, launched_count + i)->lane->number]++;
    for (size_t i = 0; i < arena_count; i++) {
        struct image *image = arena_count > 1 ? lanes[i].image : program;

        if (counts[i] > 0)
            arenas[i] = stores_create(&image->data, counts[i], !image->resident);
    }
    free(counts);
    return arenas;
}

void processes_launch(struct image *program, struct process *first, size_t stride, size_t count,
                      const uint32_t *hosts, int argc, char **argv, double date)
{
    static const struct thread_kind kind = {
        .body = live, .prepare = prepare, .set_aside = set_aside};
    struct launch launch = {(char *)first, stride, launched_count, argc, NULL, 0};
    struct stack_arena stacks = stacks_reserve(count, settings.stack_size);
    struct store_arena *arenas = create_stores(program, count);

    pack_arguments(&launch, argv);
    if (launches.count == 0)
        processes_of_first_launch = (struct process_array){launch.first, stride, count};
    launches.items = make_room(launches.items, launches.count, &launches.capacity, sizeof launch);
    launches.items[launches.count++] = launch;

    for (size_t i = 0; i < count; i++) {
        struct process *process = (struct process *)(launch.first + i * stride);
        struct image *image = copies_deal(program, launched_count);
        struct store_arena *stores = &arenas[image_is_copied(image) ? image->lane->number : 0];

        process->index = (int)launched_count++;
        process->cpu = cpu_move_in(hosts[i]);
        settle_in(process, image, stores->start);
        stores->start += stores->stride;
        if (process->index == 0)
            libc_state_adopt(process);
        thread_start(&process->thread, &kind, stacks_take(&stacks, i), date);
    }
    free(arenas);
}

void process_announce_exit(struct process *self, int status)
{
    status &= STATUS_MASK;
    thread_catch_up(&self->thread);
    if (status != 0 && !processes_outcome.first_to_fail) {
        processes_outcome.first_to_fail = self;
        processes_outcome.status = status;
    }
    if (process_on_exit)
        process_on_exit(self, status);
}

void process_end(struct process *self)
{
    console_end_process(self);
    self->image->living_count--;
    processes_outcome.ended_count++;
    processes_outcome.last_end = fmax(processes_outcome.last_end, self->thread.clock);
    thread_exit(&self->thread);
}

/* The child would write again what other ranks have left in their buffers. */
static void before_fork(void)
{
    fflush(NULL);
}

static void after_fork_in_child(void)
{
    on_simulation_thread = false;
    in_forked_child = true;
}

/* Not inlined, as the variable moves with the thread pointer. */
static __attribute__((noinline)) void note_simulation_thread(void)
{
    on_simulation_thread = true;
}

void processes_copy_program(size_t wanted_lanes)
{
    copies_make(wanted_lanes);
    if (lane_count == 0)
        return;
    thread_pointer_move(spare_thread_pointer);
    note_simulation_thread();
    for (size_t i = lane_count; i-- > 0;) {
        thread_pointer_move(lanes[i].thread_pointer);
        note_simulation_thread();
    }
}

void processes_boot(void)
{
    on_simulation_thread = true;
    job_pid = REAL(getpid)();
    image_survey(image_here());
    console_open();
    libc_state_snapshot();
    pthread_atfork(before_fork, NULL, after_fork_in_child);
}
