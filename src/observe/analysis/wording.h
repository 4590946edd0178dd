/* Quantities and names as people read them. */
#ifndef ORRERY_OBSERVE_ANALYSIS_WORDING_H
#define ORRERY_OBSERVE_ANALYSIS_WORDING_H

#include "platform/platform.h"

/* Comes before the rest. Stops the job if utf8proc is missing. */
void wording_start(void);

/* Returned by value, so that `words_seconds(x).text` can be an argument. */
struct words {
    char text[LONGEST_HOST_NAME + 1];
};

struct words words_seconds(double seconds); /* "1.25 ms" */
struct words words_bytes(double bytes);     /* "12.5 MB" */
struct words words_share(double part, double whole);
struct words words_host(uint32_t host);

/*
 * Replaces control characters in place, so that a name cannot end a line or steer a terminal, and
 * what is not UTF-8.
 */
char *make_printable(char *text);

/* The same, on a copy to free. */
char *make_line(const char *text);

/* 0 of 0 is 0. */
static inline double share_of(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

#endif
