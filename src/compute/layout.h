/*
 * orrery/shuffle-layout. Where data lies changes how it meets caches and pages, by as much as the
 * effects that people study. Moving it by seed turns that bias into noise, which runs average out.
 */
#ifndef ORRERY_COMPUTE_LAYOUT_H
#define ORRERY_COMPUTE_LAYOUT_H

/* Moves the heap. Call it once, before any rank runs. */
void layout_start(void);

/* Calls the program's main() lower down the stack. */
int layout_call_main(int (*main)(int, char **, char **), int argc, char **argv, char **environment);

#endif
