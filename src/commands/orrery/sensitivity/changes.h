/* The changes that are worth trying on a run, chosen from its report. */
#ifndef ORRERY_COMMANDS_ORRERY_SENSITIVITY_CHANGES_H
#define ORRERY_COMMANDS_ORRERY_SENSITIVITY_CHANGES_H

#include "commands/common/command.h"

#include <jansson.h>

/* It owns its texts, but for `kind`. */
struct change {
    const char *kind;
    char *subject;           /* a link or a region, or NULL */
    char *words;             /* as "twice the bandwidth" */
    char *remark;            /* or NULL */
    struct command settings; /* NAME=VALUE, where NAME is a key as the environment spells it */
    size_t number;           /* in the order of choice */
    double seconds;          /* NAN until a replay has succeeded */
};

struct changes {
    struct change *items;
    size_t count, capacity;
};

struct wishes {
    double factor;
    size_t most_regions, most_links;
};

/* The first changes nothing. */
struct changes changes_choose(const json_t *report, const struct wishes *wishes);

/* Sorts all but the first: the most saved first, and failures last. */
void changes_rank(struct changes *changes);

void changes_destroy(struct changes *changes);

#endif
