#include "compute/pace/fragments.h"

#include "base/memory.h"
#include "process/image/real.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

size_t fragments_bytes(void)
{
    char text[SMALL_PAGE] = "";
    long file = REAL(syscall)(SYS_openat, AT_FDCWD, "/proc/buddyinfo", O_RDONLY | O_CLOEXEC);

    if (file < 0)
        return 0;
    REAL(syscall)(SYS_read, file, text, sizeof text - 1);
    REAL(syscall)(SYS_close, file);
    return fragments_bytes_in(text);
}

/* A line has "zone", a name, and the counts of free pieces of one page, of two, of four... */
size_t fragments_bytes_in(const char *text)
{
    size_t bytes = 0;

    while ((text = strstr(text, "zone"))) {
        text += strlen("zone");
        text += strspn(text, " ");
        text += strcspn(text, " ");
        for (size_t piece = SMALL_PAGE; piece < HUGE_PAGE; piece *= 2) {
            char *end = NULL;

            bytes += piece * strtoul(text, &end, 10);
            text = end;
        }
    }
    return bytes;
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
