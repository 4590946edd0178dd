/* Files of timings. Readers cut their text up, and stop the command at a fault, with its line. */
#ifndef ORRERY_COMMANDS_ORRERY_CALIBRATE_READERS_H
#define ORRERY_COMMANDS_ORRERY_CALIBRATE_READERS_H

#include "commands/orrery/calibrate/timings.h"

/* Adds what our benchmark printed. */
bool is_record(const char *text);
void read_record(struct timings *timings, char *text, const char *path);

/* Adds the round trips in the output of osu_latency, or in a CSV file. */
void read_table(struct samples *round_trips, char *text, const char *path);

#endif
