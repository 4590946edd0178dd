/* Small helpers for reading what users write. */
#ifndef ORRERY_BASE_TEXT_H
#define ORRERY_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>

#define BLANKS " \t\r\n"

/* What follows `prefix` in `text`, or NULL when the text starts otherwise. */
const char *text_after(const char *text, const char *prefix);

/* The same for the first that has it, in a list that ends with NULL. */
const char *text_first_after(char *const *texts, const char *prefix);

/* In any letter case. */
bool text_ends_with(const char *text, const char *suffix);

/* Cuts the blanks off both ends, in place. */
char *text_trim(char *text);

/* Past a UTF-8 byte order mark, if the text starts with one. */
char *text_without_mark(char *text);

/* The position of `word` among the space-separated `words`, in any letter case, or -1. */
int text_position(const char *words, const char *word);

/* Finds what a misspelt word may have meant: set `word`, then offer each candidate. */
struct suggestion {
    const char *word;
    const char *nearest;
    size_t distance;
};

void suggestion_offer(struct suggestion *suggestion, const char *candidate);

#endif
