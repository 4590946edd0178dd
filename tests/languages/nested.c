/* Nested functions, whose trampolines lie on the stack or on the heap. */
#include "../ranks/expect.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

void __gcc_nested_func_ptr_created(void *chain, void *function, void *address);
void __gcc_nested_func_ptr_deleted(void);

/* Returns its static chain, plus its argument. */
intptr_t chain_plus(intptr_t more);
#if defined(__x86_64__)
__asm__(".text\nchain_plus: endbr64\n lea (%r10,%rdi), %rax\n ret");
#else
__asm__(".text\nchain_plus: hint 34\n add x0, x0, x18\n ret");
#endif

typedef intptr_t nested(intptr_t more);

static bool is_stack_executable(void)
{
    uintptr_t here = (uintptr_t)__builtin_frame_address(0), start, end;
    FILE *maps = fopen("/proc/self/maps", "r");
    char rights[5];

    do
        EXPECT(fscanf(maps, "%lx-%lx %4s%*[^\n]", &start, &end, rights) == 3);
    while (here < start || here >= end);
    fclose(maps);
    return rights[2] == 'x';
}

static void unasked(void)
{
    EXPECT(!is_stack_executable());
}

static void asked(void)
{
    EXPECT(is_stack_executable());
}

static void opened(void)
{
    EXPECT(!is_stack_executable());
    let_others_run();

    void *library = dlopen("./nested_library", RTLD_NOW);
    /* Since 2.41, glibc refuses such a library. */
    if (!library && strstr(dlerror(), "executable stack"))
        return;
    EXPECT(library);
    EXPECT(*(int *)dlsym(library, "at_construction") == 7);
    EXPECT(((int (*)(int))dlsym(library, "through_the_stack"))(rank) == rank);
}

static nested *create(intptr_t chain)
{
    nested *made = NULL;

    __gcc_nested_func_ptr_created((void *)chain, chain_plus, &made);
    return made;
}

static void *nest_deeply(void *base)
{
    enum {
        DEPTH = 5000
    };
    nested *made[DEPTH];

    for (intptr_t i = 0; i < DEPTH; i++)
        made[i] = create((intptr_t)base + i);
    for (intptr_t i = DEPTH - 1; i >= 0; i--) {
        EXPECT(made[i](1) == (intptr_t)base + i + 1);
        __gcc_nested_func_ptr_deleted();
    }
    return NULL;
}

/* Each rank in turn replaces its own, which with one stack for all would be the last rank's. */
static void on_the_heap(void)
{
    intptr_t chain = 100L * rank;
    nested *own = create(chain);
    pthread_t thread;

    for (int turn = 0; turn < size; turn++) {
        let_others_run();
        if (turn == rank) {
            __gcc_nested_func_ptr_deleted();
            own = create(++chain);
        }
        let_others_run();
        EXPECT(own(5) == chain + 5);
    }
    pthread_create(&thread, NULL, nest_deeply, (void *)1000000);
    nest_deeply(NULL);
    pthread_join(thread, NULL);
    EXPECT(own(0) == chain && !is_stack_executable());
    __gcc_nested_func_ptr_deleted();
}

PLAY_ONE_OF(SCENARIO(unasked), SCENARIO(asked), SCENARIO(opened), SCENARIO(on_the_heap))
