/* The procedures that C's binding lacks, and the annotations of smpi_extensions.h. */
#include "binding/fortran/entry.h"

static void size_of(const struct descriptor *variable, MPI_Fint *size, MPI_Fint *ierror)
{
    *size = (MPI_Fint)variable->element_size;
    set_ierror(ierror, MPI_SUCCESS);
}
FORTRAN_ENTRY(size_of, sizeof_f08ts);

/* Its whole work is that the compiler cannot see into it. */
static void synchronise_registers(void *buffer)
{
    (void)buffer;
}
FORTRAN_ENTRY(synchronise_registers, f_sync_reg);

#define CHARGE(name)                                                                               \
    static void name(const double *amount)                                                         \
    {                                                                                              \
        smpi_##name(*amount);                                                                      \
    }                                                                                              \
    FORTRAN_NAME(name, smpi_##name##_)

CHARGE(execute);
CHARGE(execute_benched);
CHARGE(execute_flops);
CHARGE(execute_flops_benched);

static void bench_begin(void)
{
    smpi_bench_begin();
}
FORTRAN_NAME(bench_begin, smpi_bench_begin_);

static void bench_end(void)
{
    smpi_bench_end();
}
FORTRAN_NAME(bench_end, smpi_bench_end_);
