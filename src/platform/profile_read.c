/* Profiles as SimGrid writes them: "DATE VALUE" a line, and a few keywords. */
#include "platform/profile.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"
#include "base/units.h"

#include <string.h>

#define REFUSE(reader, ...) die_at((reader)->lines->path, (reader)->lines->line, __VA_ARGS__)

struct reader {
    struct lines *lines;
    struct profile *profile;
    char *word, *rest; /* of the line; `word` is NULL at its end */
    bool is_stochastic, loops;
};

static void advance(struct reader *reader)
{
    reader->word = strtok_r(reader->rest, BLANKS, &reader->rest);
    if (reader->word && strchr("#%", *reader->word))
        reader->word = NULL;
}

static bool accept(struct reader *reader, const char *keywords)
{
    if (!reader->word || text_position(keywords, reader->word) < 0)
        return false;
    advance(reader);
    return true;
}

static double read_signed(struct reader *reader)
{
    double number = 0;

    if (!reader->word)
        REFUSE(reader, "a number is missing: a line of a profile is a date and a value");
    if (!units_parse(reader->word, QUANTITY_PLAIN, &number))
        REFUSE(reader,
               "'%.200s' is not a plain number: a line of a profile is a date in seconds, a blank "
               "and a value, such as 2.5 1e6",
               reader->word);
    advance(reader);
    return number;
}

static double read_number(struct reader *reader)
{
    const char *word = reader->word;
    double number = read_signed(reader);

    if (number < 0)
        REFUSE(reader, "%.200s cannot be negative", word);
    return number;
}

/* Platforms write -1 for a state that is off. */
static struct variate read_negative_value(struct reader *reader)
{
    if (read_signed(reader) < 0 && !reader->profile->negative_line)
        reader->profile->negative_line = reader->lines->line;
    return (struct variate){.law = LAW_FIXED};
}

static struct variate read_variate(struct reader *reader)
{
    struct variate variate = {.law = LAW_FIXED};

    if (accept(reader, "NORM NORMAL GAUSS GAUSSIAN"))
        variate.law = LAW_NORMAL;
    else if (accept(reader, "UNIF UNIFORM"))
        variate.law = LAW_UNIFORM;
    else if (accept(reader, "EXP EXPONENTIAL"))
        variate.law = LAW_EXPONENTIAL;
    else
        accept(reader, "DET");
    if (variate.law != LAW_FIXED && !reader->is_stochastic)
        REFUSE(reader, "a random number needs the line STOCHASTIC at the top of the profile");

    variate.parameters[0] = read_number(reader);
    if (variate.law == LAW_NORMAL || variate.law == LAW_UNIFORM)
        variate.parameters[1] = read_number(reader);
    if (variate.law == LAW_EXPONENTIAL && variate.parameters[0] == 0)
        REFUSE(reader, "the rate of EXP must be more than 0");
    return variate;
}

static void read_change(struct reader *reader)
{
    struct profile *profile = reader->profile;
    struct draw draw = {.delay = read_variate(reader)};

    draw.value =
        reader->word && *reader->word == '-' ? read_negative_value(reader) : read_variate(reader);
    if (reader->is_stochastic) {
        profile->draws =
            make_room(profile->draws, profile->draw_count, &profile->draw_capacity, sizeof draw);
        profile->draws[profile->draw_count++] = draw;
        return;
    }

    struct change change = {draw.delay.parameters[0], draw.value.parameters[0]};
    size_t count = profile->change_count++;
    if (count > 0 && change.date < profile->changes[count - 1].date)
        REFUSE(reader, "the dates must be in order, but %g follows %g", change.date,
               profile->changes[count - 1].date);
    profile->changes = make_room(profile->changes, count, &profile->change_capacity, sizeof change);
    profile->changes[count] = change;
}

static void read_line(struct reader *reader)
{
    struct profile *profile = reader->profile;

    if (accept(reader, "PERIODICITY")) {
        profile->period = read_number(reader);
        reader->loops = true;
    } else if (accept(reader, "LOOPAFTER")) {
        profile->pause = read_number(reader);
        reader->loops = true;
    } else if (accept(reader, "STOCHASTIC")) {
        if (profile->change_count > 0)
            REFUSE(reader, "STOCHASTIC must come before the first date");
        reader->is_stochastic = true;
        reader->loops |= accept(reader, "LOOP");
    } else {
        read_change(reader);
    }
    if (reader->word)
        REFUSE(reader, "unexpected '%.200s' at the end of the line", reader->word);
}

/* A loop that holds one value is ended, so that nothing waits for ever for it to change. */
static void end_steady_loop(struct profile *profile)
{
    struct change *changes = profile->changes;
    size_t count = profile->change_count;
    const struct change *lasting = NULL;

    for (size_t i = 0; i < count; i++) {
        double end = i + 1 < count ? changes[i + 1].date : profile->period + changes[0].date;
        if (end == changes[i].date)
            continue;
        if (lasting && lasting->value != changes[i].value)
            return;
        lasting = &changes[i];
    }
    if (lasting)
        changes[count - 1].value = lasting->value;
    profile->period = 0;
}

static void close_loop(const struct reader *reader)
{
    struct profile *profile = reader->profile;

    if (profile->period > 0 && (profile->pause > 0 || reader->is_stochastic))
        REFUSE(reader, "a periodicity goes with neither LOOPAFTER nor STOCHASTIC");
    if (reader->is_stochastic) {
        profile->draws_loop = true;
        return;
    }

    double last = profile->changes[profile->change_count - 1].date;
    if (profile->period == 0)
        profile->period = last + profile->pause;
    if (profile->period == 0)
        REFUSE(reader, "the profile repeats in no time");
    if (profile->period < last)
        REFUSE(reader, "the periodicity %g is less than the last date, %g", profile->period, last);
    end_steady_loop(profile);
}

struct profile *profile_read(struct lines *lines, double period, unsigned seed)
{
    struct profile *profile = allocate_zeroed(1, sizeof *profile);
    struct reader reader = {.lines = lines, .profile = profile, .loops = period > 0};
    uint64_t state = hash_word(seed + 1);

    profile->origin = lines->line > 0 ? format_text("%s:%ld", lines->path, lines->line + 1)
                                      : duplicate_text(lines->path);
    profile->period = period;
    memcpy(profile->dice, &state, sizeof profile->dice);
    while ((reader.rest = lines_next(lines))) {
        advance(&reader);
        if (reader.word)
            read_line(&reader);
    }
    if (profile->change_count + profile->draw_count == 0) {
        profile_destroy(profile);
        return NULL;
    }
    if (reader.loops)
        close_loop(&reader);
    return profile;
}
