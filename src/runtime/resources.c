#include "runtime/resources.h"

#include "base/message.h"
#include "settings/settings.h"

#include <malloc.h>
#include <sys/resource.h>

/* An allocator whose own variables were swapped would give the same memory to several ranks. */
static void check_allocator(const struct object *program, size_t rank_count)
{
    if (rank_count == 1 || !settings.privatize || !object_defines(program, "malloc"))
        return;
    if (object_defines(program, "__sanitizer_start_switch_fiber"))
        die("the program holds a sanitizer's runtime, which ranks must share. Link it as a shared "
            "library: -shared-libsan with Clang, and no -static-libasan with GCC");
    warn(
        "the program defines malloc() itself. Unless that only wraps the C library's, move it to a "
        "library in LD_PRELOAD, as all ranks share one heap");
}

/*
 * glibc gives free memory back past a threshold that suits one process. Together, ranks pass it at
 * every step, and the page faults that follow would be measured as their computation. Very large
 * jobs, and those that measure nothing, keep the defaults, under which untouched blocks cost less.
 */
static void keep_freed_memory(size_t rank_count)
{
    enum {
        LARGEST_JOB = 4096,
        LARGEST_HEAP_BLOCK = 32 << 20, /* the most that glibc would choose by itself */
        KEPT_BYTES = 512 << 20
    };

    if (settings.simulate_computation && rank_count > 1 && rank_count <= LARGEST_JOB) {
        mallopt(M_MMAP_THRESHOLD, LARGEST_HEAP_BLOCK);
        mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
    }
}

/* Each rank may open files of its own, and all of them count against one process's limit. */
static void allow_most_descriptors(void)
{
    struct rlimit limit;

    if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < limit.rlim_max) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

void resources_prepare(const struct image *image, size_t rank_count)
{
    check_allocator(objects_program(&image->objects), rank_count);
    keep_freed_memory(rank_count);
    allow_most_descriptors();
}
