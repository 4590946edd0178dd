/* Who sends how much to whom: the heaviest pairs of ranks, and the matrix of all. */
#ifndef ORRERY_OBSERVE_REPORT_PAIRS_H
#define ORRERY_OBSERVE_REPORT_PAIRS_H

void pairs_add(int from, int to, double bytes);

/* Writes members of the report. */
void pairs_write(void);

#endif
