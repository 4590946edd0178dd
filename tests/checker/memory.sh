#!/bin/sh
# -check knows the sizes and types of variables and blocks, in optimised code too.
# shellcheck source=tests/checker/common.sh
. "$(dirname "$0")/common.sh"

for level in -O0 -O2; do
    build overruns $level
    finds overruns global '10 x MPI_DOUBLE reach bytes 8 to 87, but there are 80 in the variable table'
    checks 1 overruns stack
    says 'bytes 0 to 23, but there are 20 in the variable row'
    finds overruns heap 'bytes 15 to 20, but there are 20 in the block allocated by'
    checks 1 overruns strided
    says 'bytes 8 to 87'
    finds overruns mistyped 'wrong datatype: total holds long int, but is given as MPI_INT'
    finds overruns freed 'buffer freed in flight'
    finds overruns freed_window 'window outlives its memory'
    passes overruns fitting
done
