#include "process/locks/lock_spans.h"

#include "base/memory.h"
#include "process/image/real.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static off_t origin_of(int file, int whence)
{
    struct stat status;

    if (whence == SEEK_CUR)
        return lseek(file, 0, SEEK_CUR);
    if (whence == SEEK_END)
        return fstat(file, &status) == 0 ? status.st_size : -1;
    return whence == SEEK_SET ? 0 : -1;
}

int span_of_range(int file, struct flock *range, struct span *span)
{
    off_t origin = origin_of(file, range->l_whence);
    off_t start = 0;
    off_t end = 0;

    if (origin < 0)
        return EINVAL;
    if (__builtin_add_overflow(origin, range->l_start, &start) ||
        __builtin_add_overflow(start, range->l_len - (range->l_len > 0), &end))
        return EOVERFLOW;
    if (start < 0 || end < 0)
        return EINVAL;
    range->l_whence = SEEK_SET;
    range->l_start = start;
    *span = (struct span){start, range->l_len ? end : INT64_MAX, range->l_type == F_WRLCK, false};
    if (range->l_len < 0) {
        span->first = end;
        span->last = start - 1;
    }
    return 0;
}

bool spans_overlap(struct span one, struct span other)
{
    return one.is_of_flock == other.is_of_flock && one.first <= other.last &&
           other.first <= one.last;
}

bool spans_conflict(struct span one, struct span other)
{
    return spans_overlap(one, other) && (one.is_exclusive || other.is_exclusive);
}

/* As in "lock:  1: OFDLCK ADVISORY  WRITE -1 08:01:1234 100 EOF". */
static void add_line(struct spans *spans, const char *line)
{
    char kind[16];
    char type[16];
    char first[24];
    char last[24];

    if (sscanf(line, "lock: %*s %15s %*s %15s %*s %*s %23s %23s", kind, type, first, last) != 4 ||
        (strcmp(kind, "OFDLCK") != 0 && strcmp(kind, "FLOCK") != 0))
        return;
    spans->items = make_room(spans->items, spans->count, &spans->capacity, sizeof *spans->items);
    spans->items[spans->count++] = (struct span){
        .first = strtoll(first, NULL, 10),
        .last = strcmp(last, "EOF") == 0 ? INT64_MAX : strtoll(last, NULL, 10),
        .is_exclusive = strcmp(type, "WRITE") == 0,
        .is_of_flock = strcmp(kind, "FLOCK") == 0,
    };
}

void spans_read(struct spans *spans, int file)
{
    char line[256];

    spans->count = 0;
    snprintf(line, sizeof line, "/proc/self/fdinfo/%d", file);

    FILE *facts = REAL(fopen)(line, "re");
    if (!facts)
        return;
    while (fgets(line, sizeof line, facts))
        add_line(spans, line);
    REAL(fclose)(facts);
}
