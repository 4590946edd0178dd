#include "observe/journal/relay.h"

#include "base/memory.h"
#include "base/signal_mask.h"
#include "process/image/real.h"
#include "workers/crew.h"

#include <pthread.h>
#include <semaphore.h>

enum {
    /* Each page that finds the reader asleep costs its writer some microseconds. */
    PAGE_BYTES = 512 << 10,
    PAGE_COUNT = 8
};

struct page {
    char *end; /* NULL ends the thread */
    _Alignas(CACHE_LINE) char bytes[PAGE_BYTES - CACHE_LINE];
};

struct relay_pen relay_pen;

static relay_reader *read_page;
static enum relay_pace pace;
static struct page *pages;
static size_t turn; /* of the page that is being written */
static bool has_thread;
static pthread_t thread;
static sem_t full_pages, free_pages;

/* The C library's own, found before there are threads to race for them. */
static __typeof__(sem_wait) *real_wait, *real_post;

static struct page *page_at(size_t some_turn)
{
    return &pages[some_turn % PAGE_COUNT];
}

static void open_page(void)
{
    struct page *page = page_at(turn);
    size_t room = pace == RELAY_AT_ONCE ? 0 : sizeof page->bytes - RELAY_LONGEST_WRITE;

    relay_pen = (struct relay_pen){page->bytes, page->bytes + room};
}

void relay_start(relay_reader *reader, enum relay_pace given)
{
    read_page = reader;
    pace = given;
    pages = pace == RELAY_ON_THREAD ? reserve_huge_pages(PAGE_COUNT * sizeof *pages)
                                    : reserve_zeroed(1, sizeof *pages);
    open_page();
}

static void await(sem_t *semaphore)
{
    while (real_wait(semaphore) != 0)
        continue; /* a signal's handler has run */
}

static void *serve(void *unused)
{
    for (size_t own_turn = 0;; own_turn++) {
        const struct page *page = page_at(own_turn);

        await(&full_pages);
        if (!page->end)
            return unused;
        read_page(page->bytes, page->end);
        real_post(&free_pages);
    }
}

static bool start_thread(void)
{
    pthread_attr_t attributes;

    real_wait = REAL(sem_wait);
    real_post = REAL(sem_post);
    sem_init(&full_pages, 0, 0);
    sem_init(&free_pages, 0, PAGE_COUNT - 1);
    pthread_attr_init(&attributes);
    signal_mask_block_new_thread(&attributes);

    bool has_started = REAL(pthread_create)(&thread, &attributes, serve, NULL) == 0;
    pthread_attr_destroy(&attributes);
    return has_started;
}

static void hand_over(char *end)
{
    page_at(turn++)->end = end;
    real_post(&full_pages);
    await(&free_pages);
    open_page();
}

/* The pen goes back first: if a rank's stack overflows here, its report reads nothing twice. */
static void read_here(void)
{
    const char *end = relay_pen.next;

    open_page();
    read_page(relay_pen.next, end);
}

void relay_turn_page(void)
{
    if (has_thread || pace == RELAY_ON_THREAD)
        crew_free_idle_cores();
    if (pace == RELAY_ON_THREAD) {
        pace = RELAY_BY_PAGES;
        has_thread = start_thread();
    }
    if (has_thread)
        hand_over(relay_pen.next);
    else
        read_here();
}

void relay_finish(void)
{
    pace = RELAY_AT_ONCE;
    relay_turn_page();
    if (!has_thread)
        return;
    hand_over(NULL);
    REAL(pthread_join)(thread, NULL);
    has_thread = false;
}
