#!/bin/sh
# The SMPI_ headers, in each dialect, and without Orrery.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/common.sh"

for header in mpi.h smpi/mpi.h smpi/smpi.h; do
    printf '#include <%s>\nint flops, seconds, size, FILE, malloc_;\n' $header >names.c
    for dialect in c89 c99 c17; do
        "$ORRERY_PREFIX/bin/smpicc" -std=$dialect -pedantic -Wno-long-long -Wall -Wextra -Werror \
            -fsyntax-only names.c
    done
done

build annotated -std=c99 -pedantic
run 0 1 ./annotated
prints 220

mkdir other_mpi
cp "$ORRERY_PREFIX/include/orrery/smpi/smpi_portable.h" other_mpi
printf '#define MPI_Init(argc, argv) (void)(argc), (void)(argv)\n#define MPI_Finalize() 0\n' \
    >other_mpi/mpi.h
cc -std=c99 -Wall -Wextra -pedantic -Werror -Iother_mpi -o plain "$here/annotated.c"
./plain >out
prints 2220
