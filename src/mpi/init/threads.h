/* MPI's part in each thread that a rank starts. */
#ifndef ORRERY_MPI_INIT_THREADS_H
#define ORRERY_MPI_INIT_THREADS_H

void rank_threads_start(void);

#endif
