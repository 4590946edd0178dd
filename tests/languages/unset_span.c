/* Calls mpi_f08 as gfortran 14 does for an array that an intrinsic allocated: with any span. */
#include "../ranks/expect.h"

#include <stddef.h>

struct descriptor {
    int *first;
    ptrdiff_t offset;
    size_t element_size;
    int version;
    signed char axis_count, type;
    short attribute;
    ptrdiff_t span, stride, lower, upper;
};

void mpi_send_f08ts_(const struct descriptor *buffer, const int *count, const int *type,
                     const int *destination, const int *tag, const int *comm, int *error);

static void sends_whole(int count, ptrdiff_t span)
{
    int *sent = malloc(count * sizeof *sent);
    int *got = calloc(count, sizeof *got);
    const struct descriptor array = {sent, -1, sizeof *sent, 0, 1, 1, 0, span, 1, 1, count};
    const int type = MPI_Type_toint(MPI_INT);
    const int comm = MPI_Comm_toint(MPI_COMM_SELF);
    const int zero = 0;
    MPI_Request request;

    for (int i = 0; i < count; i++)
        sent[i] = i + 1;
    MPI_Irecv(got, count, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
    mpi_send_f08ts_(&array, &count, &type, &zero, &zero, &comm, NULL);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EXPECT(memcmp(sent, got, count * sizeof *got) == 0);
    free(sent);
    free(got);
}

int main(void)
{
    join();
    for (int count = 10; count <= 1000000; count *= 10) {
        sends_whole(count, 0);
        sends_whole(count, -7);
        sends_whole(count, (ptrdiff_t)&count);
#ifndef __SANITIZE_ADDRESS__ /* Only glibc's blocks are recognised. */
        sends_whole(count, 8);
        sends_whole(count, 100);
#endif
    }
    return MPI_Finalize();
}
