/* For programs that check simulated times, in microseconds. */
#ifndef ORRERY_TESTS_MPI_TIMES_H
#define ORRERY_TESTS_MPI_TIMES_H

#include "../ranks/expect.h"

static double origin;

#define EXPECT_TIME(microseconds) EXPECT(fabs((MPI_Wtime() - origin) * 1e6 - (microseconds)) < 5e-3)

/* Brings every rank to the same whole second, with nothing in flight. */
static inline void line_up(void)
{
    origin += 1;
    smpi_execute_flops((origin - MPI_Wtime()) * 1e9);
}

#endif
