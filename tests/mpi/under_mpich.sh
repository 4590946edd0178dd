#!/bin/sh
# Each self-checking program passes under MPICH on its first number of ranks, and prints what it
# prints under Orrery. What MPICH 4.0 lacks or does otherwise stands in `#ifndef MPICH`, with why.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/../ranks/common.sh"
# shellcheck source=tests/mpi/directives.sh
. "$here/directives.sh"
needs mpicc.mpich mpiexec.mpich

portable=0
for source in "$here"/../*/*.c; do
    ranks=$(directive Ranks | cut -d ' ' -f 1)
    if [ -z "$ranks" ] || [ -n "$(directive 'Not portable')" ]; then
        continue
    fi
    echo "${source#"$here"/../}"
    portable=$((portable + 1))

    # gcc mistakes MPICH's MPI_STATUSES_IGNORE for an array that is too small.
    compile mpicc.mpich -Wno-stringop-overflow -Wno-stringop-overread -Wno-unused-function -o real
    gives 0 mpiexec.mpich -n "$ranks" ./real </dev/null
    sort out >theirs

    compile "$ORRERY_PREFIX/bin/smpicc" -o program
    simulate "$ranks" "$(directive Options | head -n 1)" >ours
    sort ours | diff theirs - || fail "$source prints something else under MPICH"
done
[ $portable -gt 0 ] || fail "no program was found"
