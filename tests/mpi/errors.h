/* For programs that make mistakes on purpose. */
#ifndef ORRERY_TESTS_MPI_ERRORS_H
#define ORRERY_TESTS_MPI_ERRORS_H

#include "../ranks/expect.h"

static inline int class_of(int code)
{
    int error_class = MPI_SUCCESS;

    MPI_Error_class(code, &error_class);
    return error_class;
}

#define EXPECT_ERROR(error_class, call) EXPECT(class_of(call) == (error_class))

static inline void let_errors_return(void)
{
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
}

#endif
