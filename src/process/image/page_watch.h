/*
 * Which pages of a private mapping of a file have been written, by anyone: the kernel has given
 * each a copy of its own. Nothing is protected, so nothing can fail or raise a signal.
 */
#ifndef ORRERY_PROCESS_IMAGE_PAGE_WATCH_H
#define ORRERY_PROCESS_IMAGE_PAGE_WATCH_H

#include <stdbool.h>
#include <stddef.h>

/* Whether this system can tell. The others are only for one that can. */
bool page_watch_works(void);

/* False if no page can have been written for the first time since the last call. */
bool page_watch_has_news(void);

/* For asking about some pages. What it cannot find out, it takes for true. */
struct page_survey {
    int descriptor;
};

struct page_survey page_survey_begin(void);
void page_survey_end(struct page_survey survey);

/* Sets the flags of those that were written, and leaves the others. */
void page_survey_writes(struct page_survey survey, const char *first, size_t count, bool *flags);

/* Of anonymous memory. One that has only been read is the page of zeros, and is left out. */
size_t page_survey_count_own(struct page_survey survey, const char *first, size_t count);

/* Whether a copy of this process that was forked since the last call still has our mappings. */
bool page_survey_finds_child(struct page_survey survey);

#endif
