/* The files that come with the program, which no output may replace. */
#ifndef ORRERY_OBSERVE_PROGRAM_INPUTS_H
#define ORRERY_OBSERVE_PROGRAM_INPUTS_H

/* The executable, its libraries, its standard input, and the files that its arguments name. */
void program_inputs_claim(int argc, char **argv);

#endif
