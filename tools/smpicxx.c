#include "compiler_wrapper.h"

int main(int argc, char **argv)
{
    static const struct language cxx = {"smpicxx", "-cxx=", "SMPI_CXX", DEFAULT_COMPILER};

    compiler_wrapper_run(&cxx, argc, argv);
}
