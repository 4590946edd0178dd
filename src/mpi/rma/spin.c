#include "mpi/rma/spin.h"

#include "base/settings.h"
#include "mpi/datatype/buffer.h"
#include "mpi/rma/win.h"

#include <sys/param.h>

/* Seconds. Calls that are further apart than POLLING_GAP have real work between them. */
static const double SHORTEST_POLL = 20e-9;
static const double POLLING_GAP = 1e-6;
static const double POLL_GROWTH = 1e-9;

enum {
    FREE_POLLS = 1 << 14, /* more than the loops of benchmarks, which look just like polling */
    SURVEYED_BYTES_PER_POLL = 1024
};

static void note(struct spin *spin, uint64_t *latest_hash, uint64_t hash)
{
    if (hash != *latest_hash)
        spin_reset(spin);
    *latest_hash = hash;
}

void spin_note_fetch(struct spin *spin, struct rank *owner, const struct buffer *memory)
{
    MPI_Count bytes = buffer_bytes(memory);
    uint64_t first = 0;
    struct buffer sample = buffer_of_bytes(&first, sizeof first);

    buffer_copy(NULL, &sample, owner, memory, MIN(bytes, sample.count));
    note(spin, &spin->fetch_hash, first ^ hash_word((uintptr_t)memory->address + (uint64_t)bytes));
}

/* Plain stores to shared memory show only by looking, which is done rarely if there is much. */
static void survey(struct spin *spin, const struct window *window)
{
    uint64_t hash = 0;

    if (++spin->polls_since_survey <= window->shared_size / SURVEYED_BYTES_PER_POLL)
        return;
    spin->polls_since_survey = 0;
    for (size_t at = 0; at < window->shared_size; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, window->shared_memory + at, MIN(sizeof word, window->shared_size - at));
        hash = hash_word(hash + word);
    }
    note(spin, &spin->memory_hash, hash);
}

/* As the cost grows with each poll, a wait of T seconds takes O(sqrt T) of them. */
void spin_pause(struct win *win)
{
    struct thread *thread = &win->owner->process.thread;
    struct spin *spin = &win->spin;
    double gap = thread->clock - spin->latest_date;

    if (gap < SHORTEST_POLL)
        thread->clock += SHORTEST_POLL - gap;
    /* Halved rather than reset, as noise in measured computation makes some gaps long. */
    if (gap > POLLING_GAP)
        spin->streak /= 2;
    else if (++spin->streak > FREE_POLLS && settings.grow_injected_times)
        thread->clock += (double)(spin->streak - FREE_POLLS) * POLL_GROWTH;
    thread_catch_up(thread);
    spin->latest_date = thread->clock;
    if (spin->streak > FREE_POLLS && win->window->shared_memory)
        survey(spin, win->window);
}
