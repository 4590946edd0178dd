#include "process/image/tracker.h"

#include "base/memory.h"
#include "base/message.h"
#include "process/image/bytes.h"
#include "process/image/image.h"
#include "process/image/page_watch.h"
#include "process/image/real.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

/* Costs are in bytes copied. */
enum {
    COST_OF_PAGE = SMALL_PAGE / 2, /* searching one that is in the cache */
    COST_OF_LINE = 2 * TRACKED_LINE,
    COST_OF_MAPPING = 256 << 10,
    COST_OF_MAPPED_BYTE = 8,
    /* A review must cost little beside the swaps before it, and ever less. */
    FIRST_PATIENCE = 1,
    PATIENCE_GROWTH = 2,
};

/* A bit for each line of a page. */
typedef uint64_t line_set;

struct page {
    line_set lines; /* those that are part of the segment */
    line_set varying;
    uint64_t last_change; /* as a count of swaps */
};

struct page_list {
    uint32_t *numbers;
    size_t count;
};

struct tracker {
    char *twin; /* NULL while it is not at work */
    struct page_list written, varied;
    tracker_stamp stamp;
    bool is_seen_by_child;
    bool is_in_doubt; /* a page may have been written since its last survey */
    const struct image *image;
    size_t lead; /* from `live` to the segment */
    char *live;
    size_t page_count, size;
    struct page *pages;
    bool *is_written;

    uint64_t swaps; /* since the last review, as are the next two */
    uint64_t spent, loss;
    uint64_t plain_cost, patience;
    struct tracker *next;
};

size_t trackers_at_work;
static struct tracker *trackers;
static size_t doubt_count;

struct tracker *tracker_create(char *start, size_t size, size_t plain_cost)
{
    size_t lead = (uintptr_t)start % SMALL_PAGE;
    size_t count = howmany(lead + size, SMALL_PAGE);
    struct tracker tracker = {.lead = lead,
                              .live = start - lead,
                              .page_count = count,
                              .size = size,
                              .pages = allocate_zeroed(count, sizeof(struct page)),
                              .is_written = allocate_zeroed(count, sizeof(bool)),
                              .written.numbers = allocate(count, sizeof(uint32_t)),
                              .varied.numbers = allocate(count, sizeof(uint32_t)),
                              .plain_cost = plain_cost,
                              .patience = FIRST_PATIENCE,
                              .image = image_here(),
                              .next = trackers};

    for (size_t at = lead; at < lead + size; at += TRACKED_LINE)
        tracker.pages[at / SMALL_PAGE].lines |= (line_set)1 << (at % SMALL_PAGE / TRACKED_LINE);
    return trackers = duplicate(&tracker, 1, sizeof tracker);
}

static size_t mapped_size(const struct tracker *tracker)
{
    return tracker->page_count * SMALL_PAGE;
}

static void list_written(struct tracker *tracker)
{
    tracker->written.count = 0;
    for (uint32_t i = 0; i < tracker->page_count; i++)
        if (tracker->is_written[i])
            tracker->written.numbers[tracker->written.count++] = i;
}

static void spread_doubt(struct page_survey survey)
{
    bool has_child = page_survey_finds_child(survey);

    doubt_count = 0;
    for (struct tracker *tracker = trackers; tracker; tracker = tracker->next) {
        tracker->is_seen_by_child |= has_child && tracker->twin;
        tracker->is_in_doubt = tracker->twin && tracker->written.count < tracker->page_count;
        doubt_count += tracker->is_in_doubt;
    }
}

static struct tracker *next_in_doubt(struct tracker *tracker)
{
    while (tracker && !(tracker->is_in_doubt && tracker->image == image_here()))
        tracker = tracker->next;
    return tracker;
}

void trackers_survey(void)
{
    bool has_news = page_watch_has_news();

    if (!has_news && (doubt_count == 0 || !next_in_doubt(trackers)))
        return;

    int own_errno = errno;
    struct page_survey survey = page_survey_begin();
    if (has_news)
        spread_doubt(survey);
    for (struct tracker *each = trackers; (each = next_in_doubt(each)); doubt_count--) {
        each->is_in_doubt = false;
        if (each->twin) {
            page_survey_writes(survey, each->live, each->page_count, each->is_written);
            list_written(each);
        }
    }
    page_survey_end(survey);
    errno = own_errno;
}

/* Removes the first line from the set, and returns its offset in the mapping. */
static ALWAYS_INLINE size_t take_line(line_set *lines, size_t page)
{
    size_t line = (size_t)__builtin_ctzll(*lines);

    *lines &= *lines - 1;
    return page * SMALL_PAGE + line * TRACKED_LINE;
}

/* Those in which the twin differs from `other`, whose first byte stands for offset `lead`. */
static UNSANITIZED line_set differences(const struct tracker *tracker, size_t page,
                                        const char *other)
{
    line_set lines = tracker->pages[page].lines;
    size_t first = page * SMALL_PAGE + (size_t)__builtin_ctzll(lines) * TRACKED_LINE;
    size_t end = MIN((page + 1) * SMALL_PAGE, tracker->lead + tracker->size);
    line_set found = 0;

    if (bytes_are_equal(tracker->twin + first, other + (first - tracker->lead), end - first))
        return 0;
    for (size_t at = first; at < end; at += TRACKED_LINE) {
        const any_word *one = (const any_word *)(tracker->twin + at);
        const any_word *two = (const any_word *)(other + (at - tracker->lead));
        uint64_t bits = 0;

        for (size_t i = 0; i < TRACKED_LINE / sizeof bits; i++)
            bits |= one[i] ^ two[i];
        found |= (line_set)(bits != 0) << (at % SMALL_PAGE / TRACKED_LINE);
    }
    return found;
}

/* A memcpy() may reach AddressSanitizer's, which objects to the padding between globals. */
static UNSANITIZED void copy_line(char *to, const char *from)
{
    typedef char __attribute__((vector_size(16), aligned(1), may_alias)) any_vector;

#pragma GCC unroll 4
    for (size_t i = 0; i < TRACKED_LINE / sizeof(any_vector); i++)
        ((any_vector *)to)[i] = ((const any_vector *)from)[i];
}

static void note_varying(struct tracker *tracker, uint32_t page, line_set lines)
{
    if (lines && !tracker->pages[page].varying)
        tracker->varied.numbers[tracker->varied.count++] = page;
    tracker->pages[page].varying |= lines;
}

/* Both return their cost. */
static size_t save_changes(struct tracker *tracker, char *copy)
{
    for (size_t i = 0; i < tracker->written.count; i++) {
        uint32_t page = tracker->written.numbers[i];
        line_set lines = differences(tracker, page, tracker->live + tracker->lead);

        if (!lines)
            continue;
        note_varying(tracker, page, lines);
        tracker->pages[page].last_change = tracker->swaps;
        while (lines) {
            size_t at = take_line(&lines, page);
            copy_line(copy + (at - tracker->lead), tracker->live + at);
        }
    }
    return tracker->written.count * COST_OF_PAGE;
}

static size_t load_varying(struct tracker *tracker, const char *copy)
{
    size_t count = 0;

    for (size_t i = 0; i < tracker->varied.count; i++) {
        uint32_t page = tracker->varied.numbers[i];
        bool shows_twin = !tracker->is_written[page];

        for (line_set lines = tracker->pages[page].varying; lines; count++) {
            size_t at = take_line(&lines, page);

            copy_line(tracker->twin + at, copy + (at - tracker->lead));
            if (!shows_twin)
                copy_line(tracker->live + at, tracker->twin + at);
        }
    }
    return count * COST_OF_LINE;
}

void tracker_prefetch(const struct tracker *tracker, const char *copy)
{
    for (size_t i = 0; i < tracker->varied.count; i++) {
        uint32_t page = tracker->varied.numbers[i];

        for (line_set lines = tracker->pages[page].varying; lines;)
            __builtin_prefetch(copy + (take_line(&lines, page) - tracker->lead));
    }
}

static void compare_whole(struct tracker *tracker, struct tracked_copy copy)
{
    for (uint32_t page = 0; page < tracker->page_count; page++)
        note_varying(tracker, page, differences(tracker, page, copy.bytes));
    *copy.stamp = tracker->stamp;
}

static _Noreturn void fail_to_map(void)
{
    die("cannot map the global variables of a library: %s. Use fewer ranks, or raise the sysctl "
        "vm.max_map_count",
        strerror(errno));
}

static void drop_twin(struct tracker *tracker)
{
    if (!tracker->twin)
        return;
    munmap(tracker->twin, mapped_size(tracker));
    tracker->twin = NULL;
    trackers_at_work--;
}

/* Leaves the data in ordinary memory. */
static void stop_tracking(struct tracker *tracker)
{
    size_t size = mapped_size(tracker);

    if (!tracker->twin)
        return;
    char *plain = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (plain == MAP_FAILED)
        fail_to_map();
    bytes_copy_sparingly(plain, tracker->live, size);
    if (mremap(plain, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, tracker->live) == MAP_FAILED)
        fail_to_map();
    drop_twin(tracker);
}

/* Returns false if the system has no room for one. */
static bool make_new_twin(struct tracker *tracker)
{
    const int access = PROT_READ | PROT_WRITE;
    size_t size = mapped_size(tracker);
    int file = bytes_create_file(size);

    if (file < 0)
        return false;
    char *twin = mmap(NULL, size, access, MAP_SHARED | MAP_POPULATE, file, 0);
    if (twin != MAP_FAILED) {
        madvise(twin, size, MADV_DONTFORK);
        bytes_copy(twin, tracker->live, size);
        if (mmap(tracker->live, size, access, MAP_PRIVATE | MAP_FIXED, file, 0) == MAP_FAILED)
            fail_to_map();
        drop_twin(tracker);
        tracker->twin = twin;
        trackers_at_work++;
    }
    REAL(close)(file);
    return twin != MAP_FAILED;
}

/* Takes the page faults here that the program would meet inside its measured bursts. */
static UNSANITIZED void touch_pages(struct tracker *tracker)
{
    for (size_t i = 0; i < tracker->page_count; i++) {
        volatile char *byte = tracker->live + i * SMALL_PAGE;
        char value = *byte;

        if (tracker->is_written[i])
            *byte = value;
    }
}

/* Starts afresh from the resident data, so that pages and lines which have settled cost no more. */
static COLD void review(struct tracker *tracker, struct tracked_copy resident)
{
    int own_errno = errno;

    bytes_copy_sparingly(resident.bytes, tracker->live + tracker->lead, tracker->size);
    if (page_watch_works() && make_new_twin(tracker)) {
        for (size_t i = 0; i < tracker->page_count; i++) {
            struct page *page = &tracker->pages[i];

            tracker->is_written[i] = page->last_change > tracker->swaps / 2;
            *page = (struct page){.lines = page->lines};
        }
        touch_pages(tracker);
        list_written(tracker);
        tracker->varied.count = 0;
        *resident.stamp = ++tracker->stamp;
    } else {
        stop_tracking(tracker);
    }
    tracker->is_seen_by_child = false;
    tracker->swaps = tracker->spent = tracker->loss = 0;
    errno = own_errno;
}

bool tracker_swap(struct tracker *tracker, struct tracked_copy leaving,
                  struct tracked_copy entering, size_t store_count)
{
    uint64_t review_cost = (store_count + COST_OF_MAPPED_BYTE) * tracker->size + COST_OF_MAPPING;

    if (UNLIKELY(tracker->loss > review_cost)) {
        stop_tracking(tracker);
        tracker->spent = tracker->loss = 0;
    } else if (UNLIKELY(tracker->spent > tracker->patience * review_cost)) {
        tracker->patience *= PATIENCE_GROWTH;
        review(tracker, leaving);
    } else if (UNLIKELY(tracker->is_seen_by_child && tracker->twin)) {
        /* The child's unwritten pages show the twin too, so that one must not change again. */
        review(tracker, leaving);
    }
    if (!tracker->twin) {
        tracker->spent += tracker->plain_cost;
        return false;
    }

    tracker->swaps++;
    uint64_t cost = save_changes(tracker, leaving.bytes);
    if (UNLIKELY(*entering.stamp != tracker->stamp)) {
        cost += *entering.stamp == STAMP_REACHED ? tracker->size : 0;
        compare_whole(tracker, entering);
    }
    cost += load_varying(tracker, entering.bytes);
    tracker->spent += cost;
    tracker->loss = MAX(tracker->loss + cost, tracker->plain_cost) - tracker->plain_cost;
    return true;
}
