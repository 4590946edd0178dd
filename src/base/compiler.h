/* Short names for the compiler extensions that we use. */
#ifndef ORRERY_BASE_COMPILER_H
#define ORRERY_BASE_COMPILER_H

#include <stddef.h>
#include <stdint.h>

#define EXPORTED __attribute__((visibility("default")))
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define ALWAYS_INLINE inline __attribute__((always_inline))
/* For code that runs before a sanitizer has started, or that reads across its red zones. */
#define UNSANITIZED __attribute__((no_sanitize("address", "undefined")))

#define CACHE_LINE 64
/* After `struct`. Another thread's writes to what lies beside it do not slow its use. */
#define ON_OWN_LINES __attribute__((aligned(CACHE_LINE)))

/* The smallest that any processor has. Code that is for x86-64 alone may take it for the size. */
#define SMALL_PAGE 4096

#define COLD __attribute__((cold, noinline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))
#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Asks the cache for that many lines, so that their misses overlap. Any address will do. */
static ALWAYS_INLINE void prefetch_lines(const void *start, size_t count)
{
#pragma GCC unroll 32
    for (size_t line = 0; line < count; line++)
        __builtin_prefetch((const void *)((uintptr_t)start + line * CACHE_LINE));
}

/* To write it. The compiler's own would only ask for a copy, for the sake of old processors. */
static ALWAYS_INLINE void prefetch_from_other_core(const void *line)
{
#ifdef __x86_64__
    __asm__("prefetchw (%0)" : : "r"(line));
#else
    __builtin_prefetch(line, 1);
#endif
}

#define PREFETCH(object) prefetch_lines(object, (sizeof *(object) + CACHE_LINE - 1) / CACHE_LINE)

#define INITIAL_EXEC __attribute__((tls_model("initial-exec")))

#endif
