#include "base/units.h"

#include "base/compiler.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    PREFIXES = 8
};

static const char *const decimal_prefixes[PREFIXES] = {"k", "M", "G", "T", "P", "E", "Z", "Y"};
static const char *const binary_prefixes[PREFIXES] = {"Ki", "Mi", "Gi", "Ti",
                                                      "Pi", "Ei", "Zi", "Yi"};
static const char *const spelt_prefixes[PREFIXES] = {"kilo", "mega", "giga", "tera",
                                                     "peta", "exa",  "zeta", "yotta"};

static const struct unit {
    enum quantity quantity;
    const char *name;
    double scale;
    const char *const *prefixes;
    double prefix_step;
} units[] = {
    {QUANTITY_TIME, "s", 1, NULL, 0},
    {QUANTITY_TIME, "ms", 1e-3, NULL, 0},
    {QUANTITY_TIME, "us", 1e-6, NULL, 0},
    {QUANTITY_TIME, "ns", 1e-9, NULL, 0},
    {QUANTITY_TIME, "ps", 1e-12, NULL, 0},
    {QUANTITY_TIME, "m", 60, NULL, 0},
    {QUANTITY_TIME, "h", 3600, NULL, 0},
    {QUANTITY_TIME, "d", 86400, NULL, 0},
    {QUANTITY_TIME, "w", 604800, NULL, 0},
    {QUANTITY_BANDWIDTH, "Bps", 1, decimal_prefixes, 1000},
    {QUANTITY_BANDWIDTH, "Bps", 1, binary_prefixes, 1024},
    {QUANTITY_BANDWIDTH, "bps", 0.125, decimal_prefixes, 1000},
    {QUANTITY_BANDWIDTH, "bps", 0.125, binary_prefixes, 1024},
    {QUANTITY_SPEED, "f", 1, decimal_prefixes, 1000},
    {QUANTITY_SPEED, "flops", 1, spelt_prefixes, 1000},
    {QUANTITY_SIZE, "B", 1, decimal_prefixes, 1000},
    {QUANTITY_SIZE, "B", 1, binary_prefixes, 1024},
    {QUANTITY_SIZE, "b", 0.125, decimal_prefixes, 1000},
    {QUANTITY_SIZE, "b", 0.125, binary_prefixes, 1024},
};

static bool is_blank(const char *text)
{
    return text[strspn(text, BLANKS)] == '\0';
}

static bool spells(const char *text, const char *prefix, const char *name)
{
    const char *rest = text_after(text, prefix);

    rest = rest ? text_after(rest, name) : NULL;
    return rest && is_blank(rest);
}

/* 0 when the text is not this unit. */
static double scale_in(const struct unit *unit, const char *text)
{
    double scale = unit->scale;

    if (spells(text, "", unit->name))
        return scale;
    for (int i = 0; unit->prefixes && i < PREFIXES; i++) {
        scale *= unit->prefix_step;
        if (spells(text, unit->prefixes[i], unit->name))
            return scale;
    }
    return 0;
}

bool units_parse(const char *text, enum quantity quantity, double *value)
{
    char *end = NULL;
    double number = strtod(text, &end);
    const char *unit = end + strspn(end, BLANKS);
    double scale = *unit ? 0 : 1;

    for (size_t i = 0; i < LENGTH_OF(units) && scale == 0; i++)
        if (units[i].quantity == quantity)
            scale = scale_in(&units[i], unit);
    if (end == text || scale == 0 || !isfinite(number * scale))
        return false;
    *value = number * scale;
    return true;
}

/* What follows the number, or NULL if there is none that fits. */
static const char *read_digits(const char *digits, uint32_t most, uint32_t *value)
{
    char *end = NULL;

    if (*digits < '0' || *digits > '9')
        return NULL;
    unsigned long long number = strtoull(digits, &end, 10);
    *value = (uint32_t)number;
    return number <= most ? end : NULL;
}

bool units_parse_count(const char *text, uint32_t most, uint32_t *value)
{
    const char *rest = read_digits(text + strspn(text, BLANKS), most, value);

    return rest && is_blank(rest);
}

bool units_parse_whole(const char *text, uint32_t most, uint32_t *value)
{
    const char *start = text + strspn(text, BLANKS);
    const char *rest = read_digits(start + (*start == '+'), most, value);

    if (rest && *rest == '.')
        rest += 1 + strspn(rest + 1, "0");
    return rest && is_blank(rest);
}

const char *units_describe(enum quantity quantity)
{
    static const char *const descriptions[] = {
        [QUANTITY_PLAIN] = "a number",
        [QUANTITY_TIME] = "a time, such as 1.5us, 20ms or 1s",
        [QUANTITY_BANDWIDTH] = "a bandwidth, such as 125MBps (bytes) or 10Gbps (bits)",
        [QUANTITY_SPEED] = "a speed, such as 500Mf or 10Gf",
        [QUANTITY_SIZE] = "a size, such as 500GiB or 2TB",
    };

    return descriptions[quantity];
}
