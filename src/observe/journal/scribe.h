/* Writes down what the observers are told, as the facts that the analysis reads. */
#ifndef ORRERY_OBSERVE_JOURNAL_SCRIBE_H
#define ORRERY_OBSERVE_JOURNAL_SCRIBE_H

#include <stdbool.h>

void scribe_start(void);

/* False until one has called MPI, or has ended. */
bool scribe_has_met_a_rank(void);

/* Returns when the analysis has read all, and knows of every rank. */
void scribe_finish(void);

#endif
