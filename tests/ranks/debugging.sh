#!/bin/sh
# Mismatches, and the tools that find other faults: gdb, valgrind and AddressSanitizer.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/common.sh"

at() {
    echo "mismatched.c:$(line_of mismatched.c "$1")"
}

build mismatched -O0
run 1 2 ./mismatched operations
says "error: mismatched operations in a collective"
says "rank 0: MPI_Barrier, .*$(at barrier)"
says "rank 1: MPI_Bcast, root 1, 1 x MPI_INT .*$(at bcast)"
run 1 2 ./mismatched roots
says "error: mismatched roots"
run 1 2 ./mismatched counts
says "error: mismatched counts"
run 1 2 ./mismatched reductions
says "rank 1: MPI_Allreduce, MPI_MAX"
run 0 2 --cfg=orrery/mismatch:warn ./mismatched reductions
says "warning: mismatched reduction operations"
run 0 2 ./mismatched collective_types
says "warning: mismatched datatypes in a collective"
run 0 2 ./mismatched message_types
says "element 1 is both MPI_FLOAT and MPI_INT"
says "rank 0: sends .*$(at send)"
says "rank 1: expects .*$(at receive)"
run 1 2 --cfg=orrery/mismatch:stop ./mismatched message_types
run 0 2 --cfg=orrery/mismatch:stop ./mismatched legal

run 0 2 -analyze ./mismatched leave_nothing
says "no leaked handles"
says "no unreceived messages"
run 0 2 -analyze ./mismatched leftovers
says "6 leaked handles"
says "3 groups from MPI_Comm_group, as in rank 1, .*$(at group)"
says "2 communicators from MPI_Comm_dup, as in rank 0, .*$(at dup)"
says "1 request from MPI_Isend, as in rank 1, .*$(at isend)"
says "1 like this: 8 bytes from rank 1 to rank 0, tag 7, .*$(at isend)"

# The rest puts a tool under the library, which must not be sanitized itself.
[ -z "${ORRERY_TEST_CFLAGS:-}" ] || exit 0

printf '%s\n' 'set confirm off' 'set width 0' run ranks 'rank 1' 'frame function deadlock' 'print own' \
    'print numbers[0]' 'rank 0' 'frame function deadlock' 'print numbers[0]' continue >commands
run 0 2 -gdb ./mismatched deadlock <commands
says "rank 1 on .* waiting in MPI_Recv, .*$(at stuck)"
for expected in "in deadlock .*$(at stuck)" '1 = 41' '2 = 41' '3 = 40' 'exited with code 01'; do
    grep -Eq "$expected" out || fail "gdb's output lacks: $expected"
done

memcheck='valgrind -q --error-exitcode=9'
"$ORRERY_PREFIX/bin/smpicc" -shared -fPIC -o libprivate.so "$here/private_library.c"
build process_state -Wl,-rpath,"$scratch"
run 0 3 -wrapper "$memcheck" ./process_state opened_library
[ "$(wc -l <err)" = 1 ] || fail "valgrind complains"
run 9 2 -wrapper "$memcheck" ./mismatched overflow
says "overflow \($(at overflow)\)"

build private_data -fsanitize=address -L. -lprivate -Wl,-rpath,"$scratch"
run 0 3 ./private_data 07
[ "$(wc -l <err)" = 1 ] || fail "AddressSanitizer complains"
build mismatched -fsanitize=address
run 1 2 ./mismatched overflow
says "in overflow .*$(at overflow)"
ASAN_OPTIONS=${ASAN_OPTIONS:-}:allocator_release_to_os_interval_ms=0:quarantine_size_mb=1
export ASAN_OPTIONS
run 0 2 --cfg=smpi/wtime:1 ./mismatched allocations
