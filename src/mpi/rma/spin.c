#include "mpi/rma/spin.h"

#include "compute/polling/look.h"
#include "model/node/cores.h"
#include "mpi/core/observers.h"
#include "mpi/datatype/buffer.h"
#include "mpi/p2p/polling.h"
#include "mpi/rma/win.h"
#include "settings/settings.h"

#include <sys/param.h>

enum {
    LOOKS_PER_SURVEY = 1 << 16,
    SURVEYED_BYTES_PER_LOOK = 16
};

static void note(uint64_t *latest_hash, uint64_t hash)
{
    poll_news += hash != *latest_hash;
    *latest_hash = hash;
}

bool spin_note_fetch(struct spin *spin, struct rank *owner, const struct buffer *memory)
{
    MPI_Count bytes = buffer_bytes(memory);
    uint64_t first = 0;
    uint64_t previous = spin->fetch_hash;
    bool was_in_vain = spin->fetches_in_vain;
    struct buffer sample = buffer_of_bytes(&first, sizeof first);

    buffer_copy(NULL, &sample, owner, memory, MIN(bytes, sample.count));
    note(&spin->fetch_hash, first ^ hash_word((uintptr_t)memory->address + (uint64_t)bytes));
    spin->fetches_in_vain = spin->fetch_hash == previous;
    return was_in_vain && !spin->fetches_in_vain;
}

/* Plain stores to shared memory show only by looking, which is done rarely if there is much. */
static void survey(struct spin *spin, const struct window *window)
{
    uint64_t hash = 0;

    if (++spin->looks_since_survey <
        LOOKS_PER_SURVEY + window->shared_size / SURVEYED_BYTES_PER_LOOK)
        return;
    spin->looks_since_survey = 0;
    for (size_t at = 0; at < window->shared_size; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, window->shared_memory + at, MIN(sizeof word, window->shared_size - at));
        hash = hash_word(hash + word);
    }
    note(&spin->memory_hash, hash);
}

struct window_look spin_begin(struct win *win)
{
    struct process *process = &win->owner->process;
    double cost = look_begin(process, settings.window_look_time);

    return (struct window_look){process->thread.clock, cost};
}

void spin_end(struct win *win, struct window_look look)
{
    struct process *process = &win->owner->process;
    bool only_looks = process->thread.clock == look.start;

    if (only_looks)
        cpu_execute(process->cpu, &process->thread, look.cost * process->cpu->spec->speed);
    thread_catch_up(&process->thread);
    if (nodes_are_modelled)
        poll_make_progress(process);
    if (win->window->shared_memory)
        survey(&win->spin, win->window);
    look_linger(process, LOOK_UNTOLD);
    if (only_looks)
        OBSERVE(errand_polled(win->owner, &win->spin));
    look_end(process, false);
}
