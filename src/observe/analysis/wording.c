#include "observe/analysis/wording.h"

#include "base/compiler.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/utf8.h"
#include "model/machine.h"
#include "process/image/library.h"

#include <stdio.h>

/* From here on, three digits round to the next unit. */
static const double NEXT_UNIT = 999.5;

static struct words in_best_unit(double amount, const char *const *units, size_t count)
{
    struct words words;
    size_t unit = 0;

    for (; amount >= NEXT_UNIT && unit + 1 < count; unit++)
        amount /= 1000;
    snprintf(words.text, sizeof words.text, amount < NEXT_UNIT ? "%.3g %s" : "%.0f %s", amount,
             units[unit]);
    return words;
}

struct words words_seconds(double seconds)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};

    return seconds > 0 ? in_best_unit(seconds * 1e9, units, LENGTH_OF(units))
                       : (struct words){"0 s"};
}

struct words words_bytes(double bytes)
{
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB", "PB"};

    return in_best_unit(bytes, units, LENGTH_OF(units));
}

struct words words_share(double part, double whole)
{
    struct words words;

    snprintf(words.text, sizeof words.text, "%.1f%%", 100 * share_of(part, whole));
    return words;
}

struct words words_host(uint32_t host)
{
    struct words words;

    platform_host_name(machine, host, words.text, sizeof words.text);
    make_printable(words.text);
    return words;
}

static bool is_printable(int32_t character)
{
    return character >= ' ' && character != '\x7f';
}

static struct utf8_rules printable = {.allows = is_printable, .replacement = "?"};

void wording_start(void)
{
    const struct import imports[] = {{"utf8proc_iterate", &printable.iterate}};

    if (!library_load(UTF8PROC_SONAME, imports, LENGTH_OF(imports)))
        die("a run cannot be described without utf8proc");
}

char *make_printable(char *text)
{
    utf8_clean(&printable, text, text);
    return text;
}

char *make_line(const char *text)
{
    return make_printable(duplicate_text(text));
}
