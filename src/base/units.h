/* Numbers as users write them: "10Gbps", "1.5us", "2Gf". Blanks around a number are allowed. */
#ifndef ORRERY_BASE_UNITS_H
#define ORRERY_BASE_UNITS_H

#include <stdbool.h>
#include <stdint.h>

enum quantity {
    QUANTITY_PLAIN,
    QUANTITY_TIME,      /* s */
    QUANTITY_BANDWIDTH, /* B/s */
    QUANTITY_SPEED,     /* flop/s */
    QUANTITY_SIZE       /* B */
};

/* A finite number of either sign. Without a unit it is in the base unit. */
bool units_parse(const char *text, enum quantity quantity, double *value);

/* Decimal digits that make at most `most`. */
bool units_parse_count(const char *text, uint32_t most, uint32_t *value);

/* The same, as a platform may write it: with a plus sign, or a fraction of only zeros. */
bool units_parse_whole(const char *text, uint32_t most, uint32_t *value);

/* Completes "... is not ", as in "a time, such as 1.5us". */
const char *units_describe(enum quantity quantity);

#endif
