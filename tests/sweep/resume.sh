#!/bin/sh
# However a sweep is stopped, it resumes with no finished run lost or repeated.
# shellcheck source=tests/sweep/common.sh
. "$(dirname "$0")/common.sh"
trap 'rm -f "$scratch"/hold.*; wait; rm -rf "$scratch"' EXIT

# interrupt SIGNAL STATUS TARGET: runs 2 and 4 are under way at once. A TARGET of - is the group.
interrupt() {
    rm -rf folder started ended
    touch hold.2 hold.4
    env --default-signal setsid orrery sweep -o folder -j 2 --np 1..32 -- \
        smpirun $exact ./job '{run}' 32 >first.log 2>&1 &
    sweep=$!
    await has_started 2
    await has_started 4
    refuses 'another orrery sweep is running' orrery sweep -o folder
    kill -s "$1" -- "$3$sweep"
    ending=0
    wait $sweep || ending=$?
    [ $ending = "$2" ] || fail "$1 gave the status $ending"

    gives 3 orrery sweep -o folder --collect
    column_is folder/results.csv status ok ok unfinished ok unfinished unfinished
    # The stopped runs must be gone, or they would end now too.
    rm hold.2 hold.4
    gives 0 orrery sweep -o folder -j 2 --np 1..32 -- smpirun $exact ./job '{run}' 32
    column_is folder/results.csv predicted_seconds 33 17 9 5 3 2
    journal_is started 0 1 2 2 3 4 4 5
    journal_is ended 0 1 2 3 4 5
}

interrupt INT 130 -
grep -q '3 of 6 runs are unfinished' first.log || fail "the interrupted sweep gave no report"
interrupt KILL 137 ''
interrupt KILL 137 -

# The folder is enough, from anywhere.
rm folder/runs/5.json
(cd folder/runs && orrery sweep -o ..) >out 2>err || fail "it did not resume from its folder"
journal_is ended 0 1 2 3 4 5 5

cp folder/results.csv before.csv
refuses 'different sweep.*axes' orrery sweep -o folder --np 1..16 -- smpirun $exact ./job '{run}' 32
refuses 'different sweep.*command' orrery sweep -o folder --np 1..32 -- smpirun $exact ./job '{run}' 64
build job -O0
refuses './job has changed' orrery sweep -o folder
cmp folder/results.csv before.csv

# A file that changes under a running sweep stops it.
orrery platform new -o machine.xml
rm started
touch hold.0
(await has_started 0 && orrery platform new --latency 1s -o machine.xml && rm hold.0) &
gives 3 orrery sweep -o edited -j 1 --np 1,2 -- smpirun -platform machine.xml ./job '{run}' 2
says 'machine.xml has changed'
column_is edited/results.csv status ok unfinished
