/* Gathers what the page draws, in bounded memory. */
#ifndef ORRERY_OBSERVE_REPORT_TIMELINE_H
#define ORRERY_OBSERVE_REPORT_TIMELINE_H

enum {
    MOST_RANKS_LISTED = 4096
};

void timeline_start(void);

/* Writes a member of the report. */
void timeline_write(double seconds);

#endif
