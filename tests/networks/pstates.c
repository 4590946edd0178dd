/* Computes, sleeps, and computes in pstate 1. Prints the date and the host's energy after each. */
#include <mpi.h>
#include <simgrid/host.h>
#include <simgrid/plugins/energy.h>
#include <stdio.h>
#include <unistd.h>

static void report(const char *step)
{
    printf("%s %.3f s %.3f J\n", step, MPI_Wtime(), sg_host_get_consumed_energy(sg_host_self()));
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    smpi_execute_flops(1e9);
    report("computed");
    sleep(2);
    report("slept");
    sg_host_set_pstate(sg_host_self(), 1);
    smpi_execute_flops(1e9);
    report("slowed");
    return MPI_Finalize();
}
