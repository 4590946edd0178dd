/* Sets up whichever of the summary, the report and the trace the settings ask for. */
#ifndef ORRERY_OBSERVE_EXPLAIN_H
#define ORRERY_OBSERVE_EXPLAIN_H

/* Call it when the ranks exist, before they run. The arguments are the program's. */
void explain_start(int argc, char **argv);

/* The number of the code that the rank has just run, or 0 if nothing is being explained. */
long explain_latest_region(int rank);

#endif
