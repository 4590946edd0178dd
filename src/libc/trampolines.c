/*
 * With -ftrampoline-impl=heap, GCC asks libgcc for the code through which a nested function or an
 * internal procedure is called by address. libgcc keeps one stack of them for each kernel thread,
 * so a rank would free, and then overwrite, another's. Here each rank has its own.
 */
#include "libc/stand_in.h"

#include "base/memory.h"
#include "base/message.h"
#include "process/threads/roster.h"

#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

void __gcc_nested_func_ptr_created(void *chain, void *function, void *address);
void __gcc_nested_func_ptr_deleted(void);

/* Its code lies BLOCK_SIZE bytes before it and only reads it, so no code is ever writable. */
struct trampoline {
    void *chain, *function;
    struct trampoline *next;
    void *padding;
};

enum {
    BLOCK_SIZE = 64 << 10, /* the largest size of a page */
    TO_CHAIN = BLOCK_SIZE + offsetof(struct trampoline, chain),
    TO_FUNCTION = BLOCK_SIZE + offsetof(struct trampoline, function),
};

#if defined(__x86_64__)
/* Distances count from the end of their instruction. */
static const struct __attribute__((packed)) {
    unsigned char landing[4], load[3];
    int32_t to_chain;
    unsigned char jump[2];
    int32_t to_function;
} code = {
    .landing = {0xf3, 0x0f, 0x1e, 0xfa}, /* endbr64 */
    .load = {0x4c, 0x8b, 0x15},          /* mov to_chain(%rip), %r10 */
    .to_chain = TO_CHAIN - 11,
    .jump = {0xff, 0x25}, /* jmp *to_function(%rip) */
    .to_function = TO_FUNCTION - 17,
};
#else
/* Distances count words from the start of their instruction. */
static const uint32_t code[] = {
    0xd503245f,                              /* bti c */
    0x58000012 | (TO_CHAIN - 4) / 4 << 5,    /* ldr x18, chain */
    0x58000011 | (TO_FUNCTION - 8) / 4 << 5, /* ldr x17, function */
    0xd61f0220,                              /* br x17 */
};
#endif

_Static_assert(sizeof code <= sizeof(struct trampoline), "each trampoline has room for its code");

static struct trampoline *unused;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void add_block(void)
{
    char *block = reserve_zeroed(2, BLOCK_SIZE);

    for (size_t at = 0; at < BLOCK_SIZE; at += sizeof(struct trampoline)) {
        struct trampoline *trampoline = (struct trampoline *)(block + BLOCK_SIZE + at);

        memcpy(block + at, &code, sizeof code);
        trampoline->next = unused;
        unused = trampoline;
    }
    __builtin___clear_cache(block, block + BLOCK_SIZE);
    if (mprotect(block, BLOCK_SIZE, PROT_READ | PROT_EXEC) != 0)
        die("cannot make the code that calls a nested function: %s", strerror(errno));
}

/* The caller's trampolines, the newest first. */
static struct trampoline **own_stack(void)
{
    static _Thread_local struct trampoline *of_thread;
    const struct process *self = process_running();

    if (self && self->thread.borrower)
        return &thread_with_name(self)->trampolines;
    return is_thread_of_rank() ? &libc_state_in_use()->trampolines : &of_thread;
}

static void move_top(struct trampoline **from, struct trampoline **to)
{
    struct trampoline *top = *from;

    *from = top->next;
    top->next = *to;
    *to = top;
}

EXPORTED void __gcc_nested_func_ptr_created(void *chain, void *function, void *address)
{
    struct trampoline **own = own_stack();

    REAL(pthread_mutex_lock)(&mutex);
    if (!unused)
        add_block();
    move_top(&unused, own);
    REAL(pthread_mutex_unlock)(&mutex);
    (*own)->chain = chain;
    (*own)->function = function;
    *(void **)address = (char *)*own - BLOCK_SIZE;
}

EXPORTED void __gcc_nested_func_ptr_deleted(void)
{
    struct trampoline **own = own_stack();

    /* A child of fork() leaves frames that it has not entered. */
    if (!*own)
        return;
    REAL(pthread_mutex_lock)(&mutex);
    move_top(own, &unused);
    REAL(pthread_mutex_unlock)(&mutex);
}
