#include "compute/pace/fragments.h"

#include "base/memory.h"
#include "process/image/real.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    LEAST_TELLING_GROWTH = 4 * HUGE_PAGE
};

/* Kept open: a worker that opened it later might take the number that a rank is about to use. */
static int counts_file = -1;

void fragments_start(void)
{
    long file = REAL(syscall)(SYS_openat, AT_FDCWD, "/proc/buddyinfo", O_RDONLY | O_CLOEXEC);

    counts_file = (int)REAL(syscall)(SYS_fcntl, file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    REAL(syscall)(SYS_close, file);
}

struct free_memory free_memory_now(void)
{
    char text[SMALL_PAGE] = "";

    REAL(syscall)(SYS_pread64, counts_file, text, sizeof text - 1, 0L);
    return free_memory_in(text);
}

/* A line has "zone", a name, and the counts of free pieces of one page, of two, of four... */
struct free_memory free_memory_in(const char *text)
{
    struct free_memory memory = {0};

    while ((text = strstr(text, "zone"))) {
        char *end = NULL;

        text += strlen("zone");
        text += strspn(text, " ");
        text += strcspn(text, " ");
        for (size_t piece = SMALL_PAGE;; piece *= 2, text = end) {
            size_t bytes = piece * strtoul(text, &end, 10);

            if (end == text)
                break;
            *(piece < HUGE_PAGE ? &memory.in_fragments : &memory.in_blocks) += bytes;
        }
    }
    return memory;
}

/* Once a job lives on whole blocks, the fragments that are left are not for it. */
size_t fragments_usable(struct fragment_count *count, size_t job_size, struct free_memory memory)
{
    size_t growth = job_size - MIN(job_size, count->job_size);

    if (growth >= LEAST_TELLING_GROWTH) {
        if (memory.in_blocks + growth / 2 < count->in_blocks)
            count->unusable = MAX(count->unusable, memory.in_fragments);
        count->job_size = job_size;
        count->in_blocks = memory.in_blocks;
    }
    return memory.in_fragments - MIN(memory.in_fragments, count->unusable);
}

/* Advice on a part of a huge page splits it, and the page that stays keeps the rest apart. */
void fragments_add_block(char *block)
{
    madvise(block, HUGE_PAGE, MADV_HUGEPAGE);
    *(volatile char *)block = 1;
    madvise(block, HUGE_PAGE, MADV_NOHUGEPAGE);
    madvise(block, SMALL_PAGE, MADV_COLD);
    madvise(block + SMALL_PAGE, HUGE_PAGE - SMALL_PAGE, MADV_DONTNEED);
}
