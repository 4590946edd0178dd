#include "commands/smpicc/relink.h"

int main(int argc, char **argv)
{
    static const struct language c = {.command = "smpicc",
                                      .option = "-cc=",
                                      .variable = "SMPI_CC",
                                      .default_compiler = DEFAULT_COMPILER};

    relink_run_wrapper(&c, argc, argv);
}
