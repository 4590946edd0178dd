#!/bin/sh
# gdb's commands for ranks.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/common.sh"
needs gdb

at() {
    echo "mismatched.c:$(line_of mismatched.c "$1")"
}

build mismatched -O0
printf '%s\n' 'set confirm off' 'set width 0' run ranks 'rank 1' 'frame function deadlock' 'print own' \
    'print numbers[0]' 'rank 0' 'frame function deadlock' 'print numbers[0]' continue >commands
run 0 2 -gdb ./mismatched deadlock <commands
says "rank 1 on .* waiting in MPI_Recv, .*$(at stuck)"
for expected in "in deadlock .*$(at stuck)" '1 = 41' '2 = 41' '3 = 40' 'exited with code 01'; do
    grep -Eq "$expected" out || fail "gdb's output lacks: $expected"
done
