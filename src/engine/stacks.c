#include "engine/stacks.h"

#include "base/message.h"
#include "base/valgrind.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#ifndef MADV_GUARD_INSTALL
#define MADV_GUARD_INSTALL 102 /* Linux 6.13 */
#endif

enum {
    GUARD_SIZE = 64 << 10,
    CANARY_SIZE = 256,
    UNLIMITED_STACK = 1 << 30,
    /* Each protected guard takes two of the 65,530 mappings that a process gets by default. */
    MOST_PROTECTED_GUARDS = 16384,
};

static size_t page_size(void)
{
    return (size_t)getpagesize();
}

size_t stacks_default_size(void)
{
    struct rlimit limit;

    if (getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur > UNLIMITED_STACK)
        return UNLIMITED_STACK;
    return limit.rlim_cur;
}

struct stack_arena stacks_reserve(size_t count, size_t stack_size)
{
    size_t stack_pages = (stack_size + page_size() - 1) / page_size();
    /* An odd number of pages spreads the tops of the stacks over the caches' sets. */
    size_t stride = ((stack_pages + GUARD_SIZE / page_size()) | 1) * page_size();
    size_t bytes = 0;
    void *start = MAP_FAILED;

    errno = ENOMEM;
    if (!__builtin_mul_overflow(count, stride, &bytes))
        start = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (start == MAP_FAILED)
        die("out of address space for %zu stacks of %zu KiB (%s). Use smaller ones, with "
            "--cfg=contexts/stack-size:KIB, or fewer ranks",
            count, stack_size >> 10, strerror(errno));
    madvise(start, bytes, MADV_NOHUGEPAGE);
    return (struct stack_arena){start, stride, stride - GUARD_SIZE};
}

static enum stack_guard install_guard(char *guard)
{
    static bool kernel_lacks_markers;
    static int protected_guards;

    if (!kernel_lacks_markers && madvise(guard, GUARD_SIZE, MADV_GUARD_INSTALL) == 0)
        return GUARD_MARKER;
    kernel_lacks_markers = true;
    if (protected_guards < MOST_PROTECTED_GUARDS && mprotect(guard, GUARD_SIZE, PROT_NONE) == 0) {
        protected_guards++;
        return GUARD_PROTECTION;
    }
    return GUARD_CANARY;
}

struct stack stacks_take(const struct stack_arena *arena, size_t index)
{
    char *guard = arena->start + index * arena->stride;

    (void)VALGRIND_STACK_REGISTER(guard + GUARD_SIZE, guard + arena->stride - 1);
    return (struct stack){guard + GUARD_SIZE, arena->stack_size, install_guard(guard)};
}

bool stack_guard_holds(const struct stack *stack, const void *address)
{
    return (uintptr_t)stack->bottom - (uintptr_t)address - 1 < GUARD_SIZE;
}

/* The canary is untouched memory, which reads as zero and costs nothing. */
bool stack_was_overrun(const struct stack *stack)
{
    static const char untouched[CANARY_SIZE];

    return memcmp(stack->bottom - CANARY_SIZE, untouched, CANARY_SIZE) != 0;
}
