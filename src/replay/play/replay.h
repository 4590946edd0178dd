/* Runs a time-independent trace in place of a program. */
#ifndef ORRERY_REPLAY_PLAY_REPLAY_H
#define ORRERY_REPLAY_PLAY_REPLAY_H

/* Before the ranks are placed: opens smpi/replay, and takes their number from it. */
void replay_prepare(void);

/* Each rank's main(). */
int replay_main(int argc, char **argv, char **environment);

#endif
