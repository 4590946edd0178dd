#include "process/copies/thread_blocks.h"

#include "base/signal_mask.h"
#include "process/image/lane.h"
#include "process/image/real.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    /* The C library takes the thread-local variables, and room for later ones, from the stack. */
    SPARE_STACK = 128 << 10
};

static atomic_size_t sleeper_count;

static void *sleep_for_good(void *system_call)
{
    thread_follows_lanes = true;
    sleeper_count++;
    for (;;)
        ((__typeof__(syscall) *)system_call)(SYS_ppoll, NULL, 0, NULL, NULL, 0);
    return NULL;
}

static size_t bytes_of_variables(const struct objects *objects)
{
    size_t bytes = 0;

    for (size_t i = 0; i < objects->all.count; i++) {
        const ElfW(Phdr) *segment = object_segment(objects->all.items[i], PT_TLS);

        bytes += segment ? segment->p_memsz + segment->p_align : 0;
    }
    return bytes;
}

size_t thread_blocks_make(const struct objects *objects, void **pointers, size_t count)
{
    size_t made = 0;
    pthread_attr_t attributes;

    pthread_attr_init(&attributes);
    signal_mask_block_new_thread(&attributes);
    pthread_attr_setstacksize(&attributes, bytes_of_variables(objects) + SPARE_STACK);
    sleeper_count = 0;
    /* A thread's name is the address of its control block. */
    for (pthread_t thread; made < count; pointers[made++] = (void *)thread)
        if (REAL(pthread_create)(&thread, &attributes, sleep_for_good, (void *)REAL(syscall)) != 0)
            break;
    pthread_attr_destroy(&attributes);
    while (sleeper_count < made)
        REAL(sched_yield)();
    return made;
}
