/* Functions that keep their result, or their table, in the library's own memory. */
#include "libc/stand_in.h"

#include "base/memory.h"

#include <arpa/inet.h>
#include <search.h>
#include <stdlib.h>
#include <time.h>

enum {
    LONGEST_DATE = 128
};

struct results {
    struct tm date;
    char date_text[LONGEST_DATE];
    char address[INET_ADDRSTRLEN];
    struct hsearch_data table;
};

static struct results *own(void)
{
    struct libc_state *state = libc_state_in_use();

    if (!state->results)
        state->results = allocate_zeroed(1, sizeof *state->results);
    return state->results;
}

static struct tm *local_date(const time_t *moment)
{
    tzset();
    return localtime_r(moment, &own()->date);
}

static char *date_text(const struct tm *date)
{
    const char *text = REAL(asctime)(date);

    if (!text)
        return NULL;
    snprintf(own()->date_text, sizeof own()->date_text, "%s", text);
    return own()->date_text;
}

EXPORTED struct tm *localtime(const time_t *moment)
{
    return local_date(moment);
}

EXPORTED struct tm *gmtime(const time_t *moment)
{
    return gmtime_r(moment, &own()->date);
}

EXPORTED char *asctime(const struct tm *date)
{
    return date_text(date);
}

EXPORTED char *ctime(const time_t *moment)
{
    return date_text(local_date(moment));
}

EXPORTED char *inet_ntoa(struct in_addr address)
{
    inet_ntop(AF_INET, &address, own()->address, sizeof own()->address);
    return own()->address;
}

EXPORTED int hcreate(size_t capacity)
{
    return hcreate_r(capacity, &own()->table);
}

EXPORTED ENTRY *hsearch(ENTRY item, ACTION action)
{
    ENTRY *found = NULL;

    hsearch_r(item, action, &found, &own()->table);
    return found;
}

EXPORTED void hdestroy(void)
{
    hdestroy_r(&own()->table);
}
