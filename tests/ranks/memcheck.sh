#!/bin/sh
# valgrind's memcheck finds planted faults, and nothing in real programs. It is the one checker that
# sees the pools and the fast context switch, which AddressSanitizer has us bypass.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/common.sh"
needs valgrind

# libunwind finds whether it can read an address by writing its byte to a pipe.
printf '%s\n' '{' probe Memcheck:Param 'write(buf)' ... 'obj:*/libunwind*' '}' >known
memcheck='valgrind -q --error-exitcode=9 --read-inline-info=no --suppressions=known'

# finds FAULT REPORT: the report's stack leads to the line that is marked FAULT.
finds() {
    grep -A 5 "$2" err | grep -q "main (pool_faults.c:$(line_of pool_faults.c "$1"))" ||
        fail "this is not found: $1"
}

gives 9 valgrind --error-exitcode=9 "$ORRERY_TEST_BUILD/ranks/pool_faults"
finds 'read after give' 'Invalid read'
finds 'write after give' 'Invalid write'
finds large 'Invalid write'
finds 'past the end' 'Invalid write'
finds 'given twice' Unaddressable
finds 'never written' uninitialised
says 'ERROR SUMMARY: 6 errors'

build mismatched -O0
run 9 2 -wrapper "$memcheck" ./mismatched overflow
says "overflow \(mismatched.c:$(line_of mismatched.c overflow)\)"

# is_clean RANKS ARGUMENT...
is_clean() {
    ranks=$1
    shift
    run 0 "$ranks" -wrapper "$memcheck" "$@"
    ! grep -Eq '^(==|--)[0-9]+(==|--)' err || fail "$*: valgrind complains"
}

"$ORRERY_PREFIX/bin/smpicc" -shared -fPIC -o libprivate.so "$here/private_library.c"
build process_state -Wl,-rpath,"$scratch"
is_clean 3 ./process_state opened_library

# Between them, these reach the pools of messages, schedules, windows, observers and replays.
build ../mpi/point_to_point
is_clean 3 ./point_to_point
build ../mpi/windows
is_clean 3 ./windows
build ../traces/habits
is_clean 7 -analyze -trace-ti -trace-file trace ./habits messages collectives derived communicators \
    lasting oddities farm
is_clean 7 --cfg=network/model:bus -replay trace
