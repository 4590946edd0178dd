/* What benchmark.c prints: a line for each measurement, between a first line and "end". */
#include "commands/orrery/calibrate/readers.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"
#include "commands/orrery/calibrate/source.h"

#include <stdlib.h>
#include <string.h>

#define FORMAT "orrery-calibration"

enum {
    FORMAT_VERSION = 1,
    MOST_CORES = 1 << 20
};

/* In the order of their enumerations. */
#define PLACE_WORDS "within between"
#define OPERATION_WORDS "round-trip send isend receive test iprobe"

static const double LONGEST_TIME = 1e4;
static const double FASTEST_CORE = 1e18;

bool is_record(const char *text)
{
    return strstr(text, FORMAT " ");
}

static const char *next_word(char **line)
{
    return strtok_r(NULL, BLANKS, line);
}

static double next_time(const struct lines *source, char **line)
{
    return source_number(source, next_word(line), "the time", 0, LONGEST_TIME);
}

static void read_place(struct place_timings *place, const struct lines *source, char **line)
{
    const char *word = next_word(line);
    int operation = word ? text_position(OPERATION_WORDS, word) : -1;

    if (operation >= 0) {
        double bytes = source_bytes(source, next_word(line));
        samples_add(&place->of[operation], bytes, next_time(source, line));
    } else if (word && strcmp(word, "thresholds") == 0) {
        place->has_thresholds = true;
        place->eager_limit = source_bytes(source, next_word(line));
        place->detached_limit = source_bytes(source, next_word(line));
        if (place->eager_limit > place->detached_limit)
            die_at(source->path, source->line, "the first threshold is above the second");
    } else {
        die_at(source->path, source->line, "expected thresholds, or one of: " OPERATION_WORDS);
    }
}

static void read_rates(struct rates *rates, const struct lines *source, char **line)
{
    double alone = source_number(source, next_word(line), "the speed", 1, FASTEST_CORE);
    double together = source_number(source, next_word(line), "the speed", 1, FASTEST_CORE);

    samples_add(&rates->alone, 0, 1 / alone);
    samples_add(&rates->together, 0, 1 / together);
}

static void read_measurement(struct timings *timings, const struct lines *source, const char *word,
                             char **line)
{
    int place = text_position(PLACE_WORDS, word);

    if (place >= 0) {
        read_place(&timings->at[place], source, line);
    } else if (strcmp(word, "speed") == 0) {
        read_rates(&timings->speed, source, line);
    } else if (strcmp(word, "memory") == 0) {
        read_rates(&timings->memory, source, line);
    } else if (strcmp(word, "clock") == 0) {
        samples_add(&timings->clock, 0, next_time(source, line));
    } else if (strcmp(word, "copy") == 0) {
        double bytes = source_bytes(source, next_word(line));
        samples_add(&timings->copy, bytes, next_time(source, line));
    } else if (strcmp(word, "cores") == 0) {
        double cores = source_number(source, next_word(line), "the count", 1, MOST_CORES);
        if (cores > timings->cores)
            timings->cores = (uint32_t)cores;
    } else if (strcmp(word, "processor") == 0) {
        free(timings->processor);
        timings->processor = duplicate_text(text_trim(*line));
        return;
    } else {
        /* Launchers and MPI libraries print on standard output too. */
        warn("%s:%ld: skipping a line that is not the benchmark's", source->path, source->line);
        return;
    }
    if (next_word(line))
        die_at(source->path, source->line, "the line has too many words");
}

void read_record(struct timings *timings, struct lines *source)
{
    bool is_inside = false;
    bool has_ended = false;

    for (char *line; (line = source_next_line(source));) {
        const char *word = strtok_r(line, BLANKS, &line);
        if (strcmp(word, FORMAT) == 0) {
            if (is_inside)
                break;
            if (source_number(source, next_word(&line), "the version", 0, UINT32_MAX) !=
                FORMAT_VERSION)
                die_at(source->path, source->line, "this " PACKAGE_NAME " reads only version %d",
                       FORMAT_VERSION);
            is_inside = true;
        } else if (is_inside && strcmp(word, "end") == 0) {
            is_inside = false;
            has_ended = true;
        } else if (is_inside) {
            read_measurement(timings, source, word, &line);
        }
    }
    if (is_inside)
        die_at(source->path, source->line, "the measurements stop before their line 'end'");
    if (!has_ended)
        die("%s: no line starts with '" FORMAT "': remove what the launcher put before each",
            source->path);
}
