#include "commands/smpicc/compiler_wrapper.h"

int main(int argc, char **argv)
{
    static const struct language cxx = {.command = "smpicxx",
                                        .option = "-cxx=",
                                        .variable = "SMPI_CXX",
                                        .default_compiler = DEFAULT_COMPILER};

    compiler_wrapper_run(&cxx, argc, argv);
}
