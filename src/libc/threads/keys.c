#include "libc/stand_in.h"

#include "base/memory.h"
#include "libc/threads/keys.h"
#include "process/image/addresses.h"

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

    REAL(pthread_mutex_lock)(&keys_lock);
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
    REAL(pthread_mutex_unlock)(&keys_lock);
    return error;
}

static int give_key_back(pthread_key_t key)
{
    size_t index = 0;

    while (index < key_count && keys[index].key != key)
        index++;
    if (index == key_count)
        return REAL(pthread_key_delete)(key);
    REAL(pthread_mutex_lock)(&keys_lock);
    use_of(index)->is_taken = false;
    use_of(index)->abandoned = pthread_getspecific(key);
    REAL(pthread_mutex_unlock)(&keys_lock);
    return pthread_setspecific(key, NULL);
}

void keys_destroy_values(void)
{
    bool has_destroyed = true;

    for (int round = 0; round < PTHREAD_DESTRUCTOR_ITERATIONS && has_destroyed; round++) {
        has_destroyed = false;
        for (size_t i = 0; i < key_count; i++) {
            void *value = pthread_getspecific(keys[i].key);

            pthread_setspecific(keys[i].key, NULL);
            if (value && keys[i].destroy && use_of(i)->is_taken) {
                keys[i].destroy(value);
                has_destroyed = true;
            }
        }
    }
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
