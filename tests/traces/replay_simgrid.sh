#!/bin/sh
# SimGrid replays our traces, and we replay its own, in the same time.
# shellcheck source=tests/traces/common.sh
. "$(dirname "$0")/common.sh"
needs_simgrid

build habits
"$simgrid/bin/smpicc" "$here/habits.c" -o theirs

# both_replay INDEX
both_replay() {
    gives 0 "$simgrid/bin/smpirun" -np 5 -platform plain.xml -replay "$1"
    expected=$(sed -n 's/.*Simulation time \([0-9.]*\).*/\1/p' err)
    gives 0 smpirun -platform plain.xml --cfg=orrery/like:simgrid -replay "$1"
    near "$(predicted)" "$expected" 0.001 "$1"
}

for habit in messages collectives; do
    gives 0 "$simgrid/bin/smpirun" -np 5 -platform plain.xml --cfg=smpi/host-speed:1Gf -trace-ti \
        -trace-file "their-$habit" ./theirs "$habit"
    both_replay "their-$habit"
    simulate -np 5 -trace-ti -trace-file "our-$habit" ./habits "$habit"
    both_replay "our-$habit"
done

# It would run a collective of some ranks among all of them, so it must stop instead.
simulate -np 5 -trace-ti ./habits communicators
! "$simgrid/bin/smpirun" -np 5 -platform plain.xml -replay smpi_simgrid.txt >out 2>err ||
    fail 'SimGrid replayed sub-communicators'
says sub_bcast
