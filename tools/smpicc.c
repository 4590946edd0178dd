#include "compiler_wrapper.h"

int main(int argc, char **argv)
{
    static const struct language c = {.command = "smpicc",
                                      .option = "-cc=",
                                      .variable = "SMPI_CC",
                                      .default_compiler = DEFAULT_COMPILER};

    compiler_wrapper_run(&c, argc, argv);
}
