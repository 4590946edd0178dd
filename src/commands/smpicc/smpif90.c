/* Both smpif90 and smpiff: gfortran tells the form of a source from its name. */
#include "commands/smpicc/compiler_wrapper.h"

#include <stddef.h>

#ifndef COMMAND_NAME
#define COMMAND_NAME "smpif90"
#endif

static const char *const flags[] = {
    /* With mpif.h, one procedure takes buffers of several types. */
    "-fallow-argument-mismatch",
    /* gfortran's signal handlers would replace our report, which names the rank. */
    "-fno-backtrace",
    NULL,
};

int main(int argc, char **argv)
{
    static const struct language fortran = {.command = COMMAND_NAME,
                                            .option = "-fc=",
                                            .variable = "SMPI_FC",
                                            .default_compiler = DEFAULT_COMPILER,
                                            .flags = flags,
                                            .library = "orrery_fortran"};

    compiler_wrapper_run(&fortran, argc, argv);
}
