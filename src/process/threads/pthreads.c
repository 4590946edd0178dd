#include "process/threads/pthreads.h"

#include "base/memory.h"
#include "platform/placement/seats.h"
#include "process/carrier.h"
#include "process/threads/roster.h"

#include <stdlib.h>
#include <sys/param.h>

const struct pthreads_listener *pthreads_listener;
bool pthreads_exist;

static pthread_t main_thread;

static struct program_thread *thread_at(struct list *node)
{
    return CONTAINER_OF(node, struct program_thread, in_roster);
}

void thread_enrol(struct roster *roster, struct program_thread *thread)
{
    unsigned number = roster->made_count++;

    thread->roster = roster;
    thread->binding.number = number;
    thread->part =
        pthreads_listener->make_part(roster->process, number ? &thread->thread : NULL, number);
    list_append(&roster->threads, &thread->in_roster);
    roster->count++;
}

struct roster *threads_open_roster(struct process *process)
{
    if (process->has_threads)
        return roster_of(process);

    struct roster *roster = allocate_zeroed(1, sizeof *roster);

    roster->process = process;
    roster->cores = cpu_allot(process->cpu, pthreads_cores(process));
    list_init(&roster->threads);
    list_init(&roster->waits);
    list_init(&roster->watches);
    thread_enrol(roster, &roster->main);
    libc_state_of(process)->pthreads = roster;
    process->has_threads = pthreads_exist = true;
    return roster;
}

static struct own_fields fields_in(const struct process *process)
{
    return (struct own_fields){.stack = process->thread.context.stack,
                               .clock = process->thread.clock,
                               .flops_done = process->flops_done,
                               .seconds_slept = process->seconds_slept,
                               .looking = process->looking,
                               .stuck = process->libc->stuck,
                               .open_samples = process->open_samples,
                               .in_program = process->in_program,
                               .has_slept = process->has_slept,
                               .is_studied = process->is_studied,
                               .is_call_harmless = process->is_call_harmless,
                               .is_napping = process->is_napping};
}

static void put_fields(struct process *process, const struct own_fields *fields)
{
    process->thread.context.stack = fields->stack;
    process->thread.clock = fields->clock;
    process->flops_done = fields->flops_done;
    process->seconds_slept = fields->seconds_slept;
    process->looking = fields->looking;
    process->libc->stuck = fields->stuck;
    process->open_samples = fields->open_samples;
    process->in_program = fields->in_program;
    process->has_slept = fields->has_slept;
    process->is_studied = fields->is_studied;
    process->is_call_harmless = fields->is_call_harmless;
    process->is_napping = fields->is_napping;
}

struct program_thread *thread_take_name(struct program_thread *thread)
{
    struct process *process = thread->roster->process;
    struct program_thread *former = thread_with_name(process);

    former->fields = fields_in(process);
    put_fields(process, &thread->fields);
    process->thread.borrower = thread_is_main(thread) ? NULL : &thread->thread;
    pthreads_listener->use_part(process, thread->part);
    return former;
}

void pthreads_each(struct process *process, void (*visit)(struct process *process, void *context),
                   void *context)
{
    if (!process->has_threads) {
        visit(process, context);
        return;
    }

    struct program_thread *former = thread_with_name(process);
    LIST_EACH (node, &roster_of(process)->threads) {
        thread_take_name(thread_at(node));
        visit(process, context);
    }
    thread_take_name(former);
}

void pthreads_visit(struct process *process, unsigned number,
                    void (*visit)(struct process *process, void *context), void *context)
{
    if (!process->has_threads) {
        visit(process, context);
        return;
    }
    LIST_EACH (node, &roster_of(process)->threads) {
        if (thread_at(node)->binding.number != number)
            continue;

        struct program_thread *former = thread_take_name(thread_at(node));
        visit(process, context);
        thread_take_name(former);
    }
}

void pthreads_note_main_thread(void)
{
    main_thread = pthread_self();
}

bool pthreads_is_main_thread(pthread_t thread)
{
    const struct image_lane *lane = image_here()->lane;

    return pthread_equal(thread, lane ? (pthread_t)lane->thread_pointer : main_thread);
}

/* One of the two tells the thread. */
static struct program_thread *find(const pthread_t *handle, pid_t id)
{
    const struct process *resident = process_resident();

    if (!resident || !resident->has_threads)
        return NULL;
    LIST_EACH (node, &roster_of(resident)->threads) {
        const struct carrier *carrier = thread_at(node)->carrier;

        if (carrier && (handle ? pthread_equal(*handle, carrier->handle) : id == carrier->id))
            return thread_at(node);
    }
    return NULL;
}

struct program_thread *thread_find(pthread_t handle)
{
    struct process *resident = process_resident();

    if (resident && resident->has_threads && pthreads_is_main_thread(handle))
        return &roster_of(resident)->main;
    return find(&handle, 0);
}

struct binding *pthreads_binding(pthread_t thread)
{
    if (process_resident() && pthreads_is_main_thread(thread))
        return &libc_state_in_use()->binding;

    struct program_thread *found = find(&thread, 0);
    return found ? &found->binding : NULL;
}

struct binding *pthreads_binding_by_id(pid_t id)
{
    struct program_thread *found = find(NULL, id);

    return found ? &found->binding : NULL;
}

bool pthreads_are_busy(const struct process *process)
{
    return process->has_threads &&
           roster_of(process)->dormant_count + 1 < roster_of(process)->count;
}

bool pthreads_rest_until(const struct process *process, double date)
{
    const struct roster *roster = process->has_threads ? roster_of(process) : NULL;

    return !roster ||
           (roster->aside_count + 1 == roster->count && heap_least_key(&roster->line) > date);
}

double pthreads_next_turn(const struct process *process)
{
    struct roster *roster = roster_of(process);
    double date = heap_least_key(&roster->line);

    LIST_EACH (node, &roster->threads) {
        struct program_thread *other = thread_at(node);
        const struct thread *thread = thread_in_engine(other);
        bool is_due =
            thread->state == THREAD_NEW || thread->state == THREAD_READY || thread->alarm.instant;

        if (other != thread_with_name(process) && is_due)
            date = fmin(date, other->fields.clock);
    }
    return date;
}

unsigned pthreads_number(const struct process *process)
{
    return process->has_threads ? thread_with_name(process)->binding.number : 0;
}

double pthreads_cpu_flops(const struct process *process, bool is_of_all)
{
    if (!process->has_threads)
        return process->flops_done;

    const struct program_thread *self = thread_with_name(process);
    double flops = process->flops_done - self->waited_flops;

    if (!is_of_all)
        return flops;
    LIST_EACH (node, &self->roster->threads) {
        const struct program_thread *other = thread_at(node);

        if (other != self)
            flops += other->fields.flops_done - other->waited_flops;
    }
    return flops + self->roster->ended_flops;
}

int pthreads_cores(const struct process *process)
{
    const struct seat *seat = seats_find((size_t)process->index);

    if (seat && seat->cores > 0)
        return (int)seat->cores;
    return MAX(1, process->cpu->spec->cores / process->cpu->residents);
}

void pthreads_size_teams(const struct process *process)
{
    static const struct image *looked_in;
    static void (*set_team_size)(int);

    if (looked_in != process->image)
        set_team_size = (void (*)(int))image_symbol(process->image, "omp_set_num_threads");
    looked_in = process->image;
    if (set_team_size && !getenv("OMP_NUM_THREADS"))
        set_team_size(pthreads_cores(process));
}
