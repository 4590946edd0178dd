#include "compiler_wrapper.h"

int main(int argc, char **argv)
{
    static const struct language c = {"smpicc", "-cc=", "SMPI_CC", DEFAULT_COMPILER};

    compiler_wrapper_run(&c, argc, argv);
}
