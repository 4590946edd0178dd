#include "engine/stacks.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/valgrind.h"
#include "settings/settings.h"

#include <errno.h>
#include <link.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <sys/uio.h>
#include <unistd.h>

#ifndef MADV_GUARD_INSTALL
#define MADV_GUARD_INSTALL 102 /* Linux 6.13 */
#endif
#ifndef PIDFD_SELF
#define PIDFD_SELF (-10000) /* Linux 6.15 */
#endif

enum {
    STACKS_PER_BATCH = 32,
    GUARD_SIZE = 64 << 10,
    CANARY_SIZE = 256,
    USUAL_STACK = 8 << 20,
    LEAST_STACK = 64 << 10,
    /* Each protected guard takes two of the 65,530 mappings that a process gets by default. */
    MOST_PROTECTED_GUARDS = 16384,
};

/* Each GiB of an arena takes a page of page tables, so this much takes 32 MiB. */
#define ROOMY_ARENA ((size_t)8 << 40)

struct area {
    char *start;
    size_t bytes;
};

struct areas {
    struct area *items;
    size_t count, capacity;
};

static struct areas arenas, protected_guards;
static struct area ready_stacks; /* the latest batch, whose guards are in place */
static size_t reserved_bytes;
static bool is_size_automatic;
static unsigned long long loads_seen; /* the loader's count, when we last looked */
static int protection = PROT_READ | PROT_WRITE;

static void areas_add(struct areas *areas, struct area area)
{
    areas->items = make_room(areas->items, areas->count, &areas->capacity, sizeof area);
    areas->items[areas->count++] = area;
}

static void areas_protect(const struct areas *areas, int wanted)
{
    for (size_t i = 0; i < areas->count; i++)
        if (mprotect(areas->items[i].start, areas->items[i].bytes, wanted) != 0)
            die("a library needs executable stacks, which the system refuses: %s", strerror(errno));
}

/* Returns non-zero to end the search. */
static int look_for_request(struct dl_phdr_info *object, size_t size, void *loads_before)
{
    (void)size;
    if (object->dlpi_adds == *(unsigned long long *)loads_before)
        return 1;
    for (int i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == PT_GNU_STACK && (object->dlpi_phdr[i].p_flags & PF_X))
            protection |= PROT_EXEC;
    loads_seen = object->dlpi_adds;
    return 0;
}

static void follow_loaded_objects(void)
{
    unsigned long long loads_before = loads_seen;

    if (protection & PROT_EXEC)
        return;
    dl_iterate_phdr(look_for_request, &loads_before);
    if (protection & PROT_EXEC) {
        areas_protect(&arenas, protection);
        areas_protect(&protected_guards, PROT_NONE);
    }
}

/* The first libraries come before a sanitizer is ready. */
UNSANITIZED void stacks_notice_libraries(void)
{
    if (arenas.count > 0)
        follow_loaded_objects();
}

static size_t page_size(void)
{
    return (size_t)getpagesize();
}

void stacks_start(void)
{
    struct rlimit limit = {.rlim_cur = USUAL_STACK};
    struct sysinfo machine = {0};

    is_size_automatic = settings.stack_size == 0;
    if (!is_size_automatic)
        return;
    getrlimit(RLIMIT_STACK, &limit);
    sysinfo(&machine);
    /* No stack can use more than the machine's memory. */
    settings.stack_size =
        MIN(limit.rlim_cur, (machine.totalram + machine.totalswap) * machine.mem_unit);
}

/* The largest stacks, `count` of which fit in that many bytes. */
static size_t share_of(size_t bytes, size_t count)
{
    size_t overhead = GUARD_SIZE + page_size();
    size_t stride = bytes / MAX(count, 1) / page_size() * page_size();

    return MAX(stride, LEAST_STACK + overhead) - overhead;
}

/*
 * Under a limit on the address space, the heap needs room too, and so do ranks that are spawned
 * later. Stacks get a half of what other arenas have left, and a quarter if they are very large.
 */
static size_t affordable_size(size_t count)
{
    size_t limit = address_space_limit();
    size_t left = limit - MIN(limit, reserved_bytes);
    size_t usual = MIN(USUAL_STACK, share_of(left / 2, count));
    size_t roomy = share_of(MIN(left / 4, ROOMY_ARENA), count);

    return MAX(usual, roomy);
}

/* The start is MAP_FAILED if there is no room. */
static struct stack_arena map_arena(size_t count, size_t stack_size)
{
    size_t stack_pages = howmany(stack_size, page_size());
    /* An odd number of pages spreads the tops of the stacks over the caches' sets. */
    size_t stride = ((stack_pages + GUARD_SIZE / page_size()) | 1) * page_size();
    size_t bytes = 0;
    void *start = MAP_FAILED;

    errno = ENOMEM;
    if (!__builtin_mul_overflow(count, stride, &bytes))
        start = mmap(NULL, bytes, protection,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    return (struct stack_arena){start, stride, stack_pages * page_size()};
}

static _Noreturn void die_without_room(size_t count, size_t stack_size)
{
    const char *cause = strerror(errno);
    size_t limit = address_space_limit();

    if (errno == ENOMEM && limit != SIZE_MAX)
        cause = format_text("ulimit -v or -d allows all ranks together %zu KiB", limit >> 10);
    die("out of address space for %zu stacks of %zu KiB (%s). Use smaller ones, with "
        "--cfg=contexts/stack-size:KIB, or fewer ranks",
        count, stack_size >> 10, cause);
}

struct stack_arena stacks_reserve(size_t count, size_t stack_size)
{
    follow_loaded_objects();
    if (is_size_automatic)
        stack_size = MIN(stack_size, affordable_size(count));

    struct stack_arena arena = map_arena(count, stack_size);
    /* Valgrind, and some processors, have far less address space and no limit that says so. */
    while (arena.start == MAP_FAILED && is_size_automatic && stack_size > USUAL_STACK) {
        stack_size = MAX(stack_size / 4, USUAL_STACK);
        arena = map_arena(count, stack_size);
    }
    if (arena.start == MAP_FAILED)
        die_without_room(count, stack_size);

    size_t bytes = count * arena.stride;
    madvise(arena.start, bytes, MADV_NOHUGEPAGE);
    areas_add(&arenas, (struct area){arena.start, bytes});
    reserved_bytes += bytes;
    return arena;
}

static enum stack_guard install_guard(char *guard)
{
    static bool kernel_lacks_markers;

    if (!kernel_lacks_markers && madvise(guard, GUARD_SIZE, MADV_GUARD_INSTALL) == 0)
        return GUARD_MARKER;
    kernel_lacks_markers = true;
    if (protected_guards.count < MOST_PROTECTED_GUARDS &&
        mprotect(guard, GUARD_SIZE, PROT_NONE) == 0) {
        areas_add(&protected_guards, (struct area){guard, GUARD_SIZE});
        return GUARD_PROTECTION;
    }
    return GUARD_CANARY;
}

/* Gives the advice to `size` bytes of each stack of a batch, from `first` on, in one system call.
 */
static bool advise_batch(char *first, size_t stride, size_t size, int advice)
{
#ifdef SYS_process_madvise
    struct iovec ranges[STACKS_PER_BATCH];

    for (size_t i = 0; i < STACKS_PER_BATCH; i++)
        ranges[i] = (struct iovec){first + i * stride, size};
    return syscall(SYS_process_madvise, PIDFD_SELF, ranges, LENGTH_OF(ranges), advice, 0) ==
           (long)(STACKS_PER_BATCH * size);
#else
    (void)first, (void)stride, (void)size, (void)advice;
    return false;
#endif
}

/* Arenas are used up in turn, so only the latest is asked for. */
static bool has_whole_batch(const struct stack_arena *arena, size_t first)
{
    const struct area *latest = &arenas.items[arenas.count - 1];

    return latest->start == arena->start &&
           (first + STACKS_PER_BATCH) * arena->stride <= latest->bytes;
}

/* A system call and a page fault for each stack are a good part of a large job's start. */
static void prepare_batch(const struct stack_arena *arena, char *bottom)
{
    static bool is_impossible;
    char *top_page = bottom + arena->stack_size - page_size();

    is_impossible =
        is_impossible || RUNNING_ON_VALGRIND ||
        !advise_batch(bottom - GUARD_SIZE, arena->stride, GUARD_SIZE, MADV_GUARD_INSTALL);
    if (is_impossible)
        return;
    ready_stacks = (struct area){bottom, (STACKS_PER_BATCH - 1) * arena->stride + 1};
    advise_batch(top_page, arena->stride, page_size(), MADV_POPULATE_WRITE);
}

struct stack stacks_take(const struct stack_arena *arena, size_t index)
{
    char *top = arena->start + (index + 1) * arena->stride;
    char *bottom = top - arena->stack_size;

    (void)VALGRIND_STACK_REGISTER(bottom, top - 1);
    if (index % STACKS_PER_BATCH == 0 && has_whole_batch(arena, index))
        prepare_batch(arena, bottom);
    if ((uintptr_t)bottom - (uintptr_t)ready_stacks.start < ready_stacks.bytes)
        return (struct stack){bottom, arena->stack_size, GUARD_MARKER};
    return (struct stack){bottom, arena->stack_size, install_guard(bottom - GUARD_SIZE)};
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
