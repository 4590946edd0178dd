#!/bin/sh
# OTF2's own tool reads our traces, and a job that fails leaves none.
# shellcheck disable=SC2086 # $LATE is a list of options
# shellcheck source=tests/traces/common.sh
. "$(dirname "$0")/common.sh"
needs_built_with OTF2
needs otf2-print

build late
gives 0 smpirun $LATE -trace-format otf2 -trace-comment 'a "quoted" comment, with a \ too' ./late
gives 0 otf2-print -Werror smpi_simgrid.otf2
shows '^ENTER +1 +1000000000 +Region: "MPI_Recv"'
shows '^MPI_SEND +0 +2000000000 +Receiver: 1 .*Length: 9999984'
shows '^MPI_RECV +1 +2100100000 +Sender: 0 '

build_planted
gives 0 smpirun -np 16 -platform planted.xml -trace-format otf2 ./planted
gives 0 otf2-print -Werror smpi_simgrid.otf2
[ "$(grep -c '^ENTER .*"MPI_Allreduce"' out)" = 320 ] || fail "there are not 320 reductions"
full_disk_spares_older otf2

# A replay's buffers are folded, and its messages pair too.
gives 0 smpirun $LATE -trace-ti -trace-file late.txt ./late
gives 0 smpirun -platform plain.xml -replay late.txt -trace-format otf2
gives 0 otf2-print -Werror smpi_simgrid.otf2
[ "$(awk -f "$here/pairs.awk" out)" = "1 messages" ] || fail "a replay's message does not pair"

# No file of an older, larger trace stays.
build endings
mkdir traces
gives 0 smpirun -np 3 -trace-format otf2 -trace-file traces/t ./endings well
gives 0 smpirun -np 1 -trace-format otf2 -trace-file traces/t ./endings well
holds_only t t.def t.otf2 t/0.def t/0.evt
rm -r traces/*
failures_leave_nothing otf2
