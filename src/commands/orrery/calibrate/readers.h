/* Files of timings. A reader stops the command at a fault, with its line. */
#ifndef ORRERY_COMMANDS_ORRERY_CALIBRATE_READERS_H
#define ORRERY_COMMANDS_ORRERY_CALIBRATE_READERS_H

#include "base/lines.h"
#include "commands/orrery/calibrate/timings.h"

/* Adds what our benchmark printed. */
bool is_record(const char *text);
void read_record(struct timings *timings, struct lines *source);

/* Adds the round trips in the output of osu_latency. */
bool is_osu(const char *text);
void read_osu(struct samples *round_trips, struct lines *source);

/* Adds those in a CSV file, which need not have a header. */
bool has_csv_header(const char *text);
void read_csv(struct samples *round_trips, struct lines *source);

#endif
