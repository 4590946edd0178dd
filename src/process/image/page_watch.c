#include "process/image/page_watch.h"

#include "base/memory.h"
#include "process/image/image.h"
#include "process/image/real.h"

#include <fcntl.h>
#include <stdint.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/single_threaded.h>
#include <unistd.h>

/* The bits of an entry of /proc/self/pagemap. */
#define IS_PRESENT (UINT64_C(1) << 63)
#define IS_SWAPPED (UINT64_C(1) << 62)
#define IS_OF_FILE (UINT64_C(1) << 61)
#define IS_OURS_ALONE (UINT64_C(1) << 56)

enum {
    ENTRIES_AT_ONCE = 128
};

/* A page that a child shares until one of us writes to it. */
static volatile char *canary;

/* The program may close any descriptor, so none is kept. */
struct page_survey page_survey_begin(void)
{
    return (struct page_survey){REAL(open)("/proc/self/pagemap", O_RDONLY | O_CLOEXEC)};
}

void page_survey_end(struct page_survey survey)
{
    if (survey.descriptor >= 0)
        REAL(close)(survey.descriptor);
}

static bool read_entries(struct page_survey survey, uintptr_t first, size_t count,
                         uint64_t *entries)
{
    size_t size = count * sizeof *entries;
    off_t offset = (off_t)(first / SMALL_PAGE * sizeof *entries);

    return pread(survey.descriptor, entries, size, offset) == (ssize_t)size;
}

static bool is_written(uint64_t entry)
{
    return (entry & (IS_PRESENT | IS_SWAPPED)) && !(entry & IS_OF_FILE);
}

void page_survey_writes(struct page_survey survey, const char *first, size_t count, bool *flags)
{
    uint64_t entries[ENTRIES_AT_ONCE];

    for (size_t done = 0; done < count; done += ENTRIES_AT_ONCE) {
        size_t part = MIN(count - done, ENTRIES_AT_ONCE);
        bool is_known = read_entries(survey, (uintptr_t)first + done * SMALL_PAGE, part, entries);

        for (size_t i = 0; i < part; i++)
            flags[done + i] |= !is_known || is_written(entries[i]);
    }
}

size_t page_survey_count_own(struct page_survey survey, const char *first, size_t count)
{
    uint64_t entries[ENTRIES_AT_ONCE];
    size_t own = 0;

    for (size_t done = 0; done < count; done += ENTRIES_AT_ONCE) {
        size_t part = MIN(count - done, ENTRIES_AT_ONCE);

        if (!read_entries(survey, (uintptr_t)first + done * SMALL_PAGE, part, entries))
            return count;
        for (size_t i = 0; i < part; i++)
            own += is_written(entries[i]) && (entries[i] & (IS_OURS_ALONE | IS_SWAPPED));
    }
    return own;
}

bool page_survey_finds_child(struct page_survey survey)
{
    uint64_t entry = 0;

    if (read_entries(survey, (uintptr_t)canary, 1, &entry) && is_written(entry) &&
        (entry & IS_OURS_ALONE))
        return false;
    *canary = 1;
    return true;
}

/*
 * A first write is a page fault, in a system call or another thread too. A debugger's is not ours,
 * but it has to stop us first. That sign is of no use where workers sleep all the time.
 */
bool page_watch_has_news(void)
{
    static long last_count; /* asking about one thread takes half the time */
    struct rusage usage;

    if (REAL(getrusage)(__libc_single_threaded ? RUSAGE_THREAD : RUSAGE_SELF, &usage) != 0)
        return true;

    long count = usage.ru_minflt + usage.ru_majflt + (image_first()->lane ? 0 : usage.ru_nvcsw);
    bool has_grown = count != last_count;
    last_count = count;
    return has_grown;
}

static bool passes_trial(void)
{
    canary = reserve_zeroed(1, SMALL_PAGE);
    page_watch_has_news();
    *canary = 1;
    if (!page_watch_has_news())
        return false;

    struct page_survey survey = page_survey_begin();
    bool is_seen = !page_survey_finds_child(survey);
    page_survey_end(survey);
    return is_seen;
}

bool page_watch_works(void)
{
    static bool has_tried;
    static bool works;

    if (!has_tried)
        works = getpagesize() == SMALL_PAGE && passes_trial();
    has_tried = true;
    return works;
}
