#!/bin/sh
# The same program, platform and settings give SimGrid's checksum, and its time within 0.2%.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/../ranks/common.sh"
needs_simgrid

# shellcheck disable=SC2086 # a list of flags
"$ORRERY_PREFIX/bin/smpicc" -O1 ${ORRERY_TEST_CFLAGS:-} "$here/../../bench/patterns.c" -o ours
"$simgrid/bin/smpicc" -O1 "$here/../../bench/patterns.c" -o theirs

failures=0

# compare RANKS RANKS_PER_HOST SETTINGS PATTERN...
compare() {
    seq 0 27 | sed "s/.*/h&:$2/" >hosts
    title="$*"
    ours=
    theirs=
    options="-np $1 -hostfile hosts --cfg=smpi/simulate-computation:no --cfg=smpi/host-speed:1Gf"
    for setting in $3; do
        options="$options --cfg=$setting"
    done
    shift 3
    # shellcheck disable=SC2086 # a list of options
    ours=$("$ORRERY_PREFIX/bin/smpirun" --cfg=orrery/like:simgrid $options -platform "$here/sites.xml" ./ours "$@" 2>log) &&
        theirs=$("$simgrid/bin/smpirun" $options -platform "$here/sites.xml" ./theirs "$@" 2>log) &&
        echo "$ours $theirs" | awk '{ exit !($2 == $4 && ($1 / $3 - 1) ^ 2 < 0.002 ^ 2) }' && return
    echo "$title: $ours, but SimGrid gives ${theirs:-nothing}"
    failures=$((failures + 1))
}

for settings in "" network/model:CM02 smpi/async-small-thresh:30000 \
    "smpi/os:0:2e-6:1e-9 smpi/ois:0:1e-6:1e-9 smpi/or:0:3e-6:2e-9"; do
    compare 27 1 "$settings" halo 3 20000
    compare 56 2 "$settings" irregular 5 300000
done
compare 30 2 "" pool 200 4
compare 13 1 "" communicators 2 1

for collective in barrier bcast reduce allreduce gather scatter allgather alltoall reduce_scatter; do
    for settings in "" smpi/coll-selector:mpich; do
        compare 16 1 "$settings" $collective 3 40
        compare 14 1 "$settings" $collective 3 70000
        compare 24 4 "$settings" $collective 3 5000
        compare 10 3 "$settings" $collective 3 20000
    done
done

for algorithm in bcast:scatter_LR_allgather bcast:scatter_rdb_allgather reduce:binomial \
    allreduce:rdb allreduce:rab_rdb allreduce:lr allgather:bruck \
    allgather:rdb allgather:ring alltoall:bruck alltoall:ring reduce_scatter:mpich_pair; do
    compare 11 1 "smpi/$algorithm" "${algorithm%:*}" 3 30001
done
[ "$failures" = 0 ]
