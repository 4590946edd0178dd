#!/bin/sh
# C++ programs.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/../ranks/common.sh"

smpicxx=$ORRERY_PREFIX/bin/smpicxx
compiler=$("$smpicxx" -showme:command)
needs "${compiler%% *}"

# shellcheck disable=SC2086 # a list of flags
"$smpicxx" -g -O1 -std=c++17 ${ORRERY_TEST_CFLAGS:-} -o objects "$here/objects.cpp"
run 0 3 ./objects
prints "from 0 1 2 1 60" "from 1 1 2 1 78" "from 2 1 2 1 180"
gives 0 ldd objects
! grep fortran out || fail "a C++ program loads Fortran's runtime"

gives 0 "$smpicxx" -x c++ -Wall -Wextra -pedantic -Werror -fsyntax-only "$here/../ranks/annotated.c"
