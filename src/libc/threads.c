/* Kernel threads, and their keys. */
#include "libc/stand_in.h"

#include "base/memory.h"
#include "process/image/addresses.h"
#include "process/threads/pthreads.h"

#include <limits.h>
#include <stdlib.h>
#include <threads.h>

typedef void destructor(void *value);

/* A process has 1,024 keys, so the ranks use the same ones, and their values are swapped. */
static struct {
    pthread_key_t key;
    destructor *destroy;
} keys[PTHREAD_KEYS_MAX];
static size_t key_count;
static pthread_mutex_t keys_lock = PTHREAD_MUTEX_INITIALIZER;

struct thread_keys {
    size_t count;
    struct key_use {
        bool is_taken;
        void *value;     /* the main thread's, while another rank is resident */
        void *abandoned; /* when the key was deleted: leak checkers can see it, as in glibc */
    } * uses;
};

struct c11_start {
    thrd_start_t body;
    void *argument;
};

static bool is_of_shared_library(const void *code)
{
    return in_forked_child || !objects_acts_for_rank(code);
}

EXPORTED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                            void *(*body)(void *), void *argument)
{
    if (is_of_shared_library((const void *)body))
        return REAL(pthread_create)(thread, attributes, body, argument);
    return pthreads_start(thread, attributes, body, argument);
}

static void *run_c11_thread(void *value)
{
    struct c11_start start = *(struct c11_start *)value;

    free(value);
    return (void *)(intptr_t)start.body(start.argument);
}

EXPORTED int thrd_create(thrd_t *thread, thrd_start_t body, void *argument)
{
    if (is_of_shared_library((const void *)body))
        return REAL(thrd_create)(thread, body, argument);

    struct c11_start *start = duplicate(&(struct c11_start){body, argument}, 1, sizeof *start);
    if (pthreads_start(thread, NULL, run_c11_thread, start) == 0)
        return thrd_success;
    free(start);
    return thrd_error;
}

/* Garbage collectors and runtimes that guard against overflow ask where their stack is. */
EXPORTED int pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes)
{
    struct process *resident = process_resident();

    if (!resident || !pthreads_is_main_thread(thread))
        return REAL(pthread_getattr_np)(thread, attributes);

    const struct stack *stack = &resident->thread.context.stack;
    int error = pthread_attr_init(attributes);

    if (!error)
        error = pthread_attr_setguardsize(attributes, 0);
    return error ? error : pthread_attr_setstack(attributes, stack->bottom, stack->size);
}

static void swap_values(struct libc_state *leaving, const struct libc_state *entering)
{
    const struct thread_keys *old = leaving->thread_keys;
    const struct thread_keys *next = entering->thread_keys;

    for (size_t i = 0; i < key_count; i++) {
        if (old && i < old->count)
            old->uses[i].value = pthread_getspecific(keys[i].key);
        pthread_setspecific(keys[i].key, next && i < next->count ? next->uses[i].value : NULL);
    }
}

static struct key_use *use_of(size_t index)
{
    struct libc_state *state = libc_state_in_use();

    if (!state->thread_keys)
        state->thread_keys = allocate_zeroed(1, sizeof *state->thread_keys);

    struct thread_keys *own = state->thread_keys;
    if (index >= own->count)
        own->uses = reallocate(own->uses, index + 1, sizeof *own->uses);
    while (index >= own->count)
        own->uses[own->count++] = (struct key_use){0};
    return &own->uses[index];
}

static int take_key(pthread_key_t *key, destructor *destroy)
{
    size_t index = 0;
    int error = 0;

    pthread_mutex_lock(&keys_lock);
    while (index < key_count && (keys[index].destroy != destroy || use_of(index)->is_taken))
        index++;
    if (index == key_count)
        error = REAL(pthread_key_create)(&keys[index].key, destroy);
    if (!error) {
        key_count += index == key_count;
        keys[index].destroy = destroy;
        use_of(index)->is_taken = true;
        *key = keys[index].key;
        libc_state_on_thread_swap(swap_values);
    }
    pthread_mutex_unlock(&keys_lock);
    return error;
}

static int give_key_back(pthread_key_t key)
{
    size_t index = 0;

    while (index < key_count && keys[index].key != key)
        index++;
    if (index == key_count)
        return REAL(pthread_key_delete)(key);
    pthread_mutex_lock(&keys_lock);
    use_of(index)->is_taken = false;
    use_of(index)->abandoned = pthread_getspecific(key);
    pthread_mutex_unlock(&keys_lock);
    return pthread_setspecific(key, NULL);
}

static int create_key(const void *caller, pthread_key_t *key, destructor *destroy)
{
    return objects_keep_private(caller) || objects_keep_private(key)
               ? take_key(key, destroy)
               : REAL(pthread_key_create)(key, destroy);
}

EXPORTED int pthread_key_create(pthread_key_t *key, destructor *destroy)
{
    return create_key(__builtin_return_address(0), key, destroy);
}

EXPORTED int tss_create(tss_t *key, tss_dtor_t destroy)
{
    return create_key(__builtin_return_address(0), key, destroy) == 0 ? thrd_success : thrd_error;
}

EXPORTED int pthread_key_delete(pthread_key_t key)
{
    return give_key_back(key);
}

EXPORTED void tss_delete(tss_t key)
{
    give_key_back(key);
}
