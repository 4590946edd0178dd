#!/bin/sh
# -check gives Fortran's lines and variables, and knows the gaps of an array section.
# shellcheck source=tests/checker/common.sh
. "$(dirname "$0")/common.sh"
needs_built_with Fortran

ranks=2
# shellcheck disable=SC2086 # a list of flags
smpif90 -g $sanitizers -o misuse "$here/misuse.f90"
passes misuse none
checks 1 misuse changed
says "MPI_Isend, called from .*misuse.f90:$(grep -n '! changed$' "$here/misuse.f90" | cut -d: -f1)"
# A sanitizer moves the variables of the stack.
if [ -z "$sanitizers" ]; then
    checks 1 misuse small
    says 'there are 16 in the variable got'
fi
