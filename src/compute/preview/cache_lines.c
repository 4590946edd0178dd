#include "compute/preview/cache_lines.h"

#include "base/compiler.h"
#include "compute/decoder.h"

#include <cpuid.h>

/* A hit in the last level, or one that waits for its translation, takes up to this much. */
static const double MOST_OF_MISS = 0.85;

static void flush(uintptr_t address)
{
    __asm__ volatile("clflush (%0); mfence" : : "r"(address) : "memory");
}

bool line_drop(uintptr_t address)
{
    if (!decoder_may_read(address))
        return false;
    flush(address);
    return true;
}

static bool has_quick_flush(void)
{
    const unsigned features_leaf = 7;
    static unsigned features;
    unsigned unused = 0;

    if (features == 0)
        __get_cpuid_count(features_leaf, 0, &unused, &features, &unused, &unused);
    return features & bit_CLFLUSHOPT;
}

void line_drop_soon(uintptr_t address)
{
    if (has_quick_flush())
        __asm__ volatile("clflushopt (%0)" : : "r"(address) : "memory");
    else
        flush(address);
}

static uint64_t read_counter(void)
{
    __builtin_ia32_lfence();
    uint64_t ticks = __builtin_ia32_rdtsc();
    __builtin_ia32_lfence();
    return ticks;
}

static UNSANITIZED uint64_t time_load(uintptr_t address)
{
    uint64_t start = read_counter();

    (void)*(const volatile char *)address;
    return read_counter() - start;
}

/* Noise only slows a load. So this follows the time that one miss in ten beats. */
static double quick_miss(double ticks)
{
    static double estimate;

    if (estimate == 0)
        estimate = ticks;
    estimate *= ticks < estimate ? 0.955 : 1.005;
    return estimate;
}

enum line_state line_state(uintptr_t address)
{
    /* Dropping another line of the page gets its translation, and sets off no prefetcher. */
    if (!line_drop(address ^ SMALL_PAGE / 2))
        return LINE_UNREADABLE;

    uint64_t found = time_load(address);
    double hit = (double)time_load(address);
    flush(address);

    double miss = quick_miss((double)time_load(address));
    return (double)found < hit + MOST_OF_MISS * (miss - hit) ? LINE_USED : LINE_UNUSED;
}
