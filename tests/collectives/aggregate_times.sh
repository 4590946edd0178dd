#!/bin/sh
# An aggregated collective takes the time of its messages, on cases drawn from a seed.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/../ranks/common.sh"

build timed_exchange

# cluster NAME ATTRIBUTES
cluster() {
    cat >"$1.xml" <<END
<platform version="4.1"><zone id="world" routing="Full">
<cluster id="c" prefix="n" suffix="" radical="0-63" speed="1Gf" core="128" bw="10GBps" lat="1us" $2/>
</zone></platform>
END
}
cluster flat ''
cluster tree 'topology="FAT_TREE" topo_parameters="2;4,16;1,2;1,1" loopback_bw="50GBps" loopback_lat="100ns"'

seed=${SEED:-1}

# draw LEAST MOST: sets `drawn`.
draw() {
    seed=$(((seed * 1103515245 + 12345) % 2147483648))
    drawn=$(($1 + seed / 256 % ($2 - $1 + 1)))
}

simulate() {
    gives 0 "$ORRERY_PREFIX/bin/smpirun" --cfg=smpi/simulate-computation:no --cfg=smpi/wtime:0 "$@"
    date=$(cat out)
}

# is_near ONE OTHER SHARE
is_near() {
    awk "BEGIN { exit !(($1 - $2) ^ 2 <= ($3 * $2) ^ 2) }"
}

# agrees CALL LEAST_BYTES MOST_BYTES MOST_SKEW COLUMNS BESIDE OPTION...
agrees() {
    draw "$2" "$3"
    arguments="$1 $drawn"
    draw $(($4 / 10)) "$4"
    arguments="$arguments $drawn $5 $6"
    shift 6
    # shellcheck disable=SC2086 # a list of arguments
    simulate --cfg=orrery/coll-aggregate:no "$@" ./timed_exchange $arguments
    by_messages=$date
    # shellcheck disable=SC2086 # likewise
    simulate --cfg=orrery/coll-aggregate-above:0 "$@" ./timed_exchange $arguments
    [ "$date" != "$by_messages" ] || [ "$share" != 0.02 ] || fail "$* $arguments is not aggregated"
    is_near "$date" "$by_messages" "$share" || fail "$* $arguments takes $date s, against $by_messages"
}

share=0.02
ompi=--cfg=smpi/coll-selector:ompi
agrees alltoall 65536 500000 1000000 1 0 -np 256 -ppn 32 -platform flat.xml
agrees alltoall 65536 500000 200000 1 0 -np 300 -ppn 32 -platform tree.xml
agrees alltoall 65536 200000 200000 2 0 -np 512 -ppn 64 -platform flat.xml
agrees alltoall 65536 100000 200000 1 20000000 -np 512 -ppn 128 -platform flat.xml
agrees alltoall 16384 32768 20000 1 0 -np 384 -ppn 64
agrees alltoall 100000 200000 20000 1 0 -np 336 -ppn 56 -platform csd3
agrees ialltoall 2000 100000 500000 1 0 -np 200 -ppn 16 -platform flat.xml $ompi
agrees ialltoall 20000 100000 200000 2 0 -np 256 -ppn 32 $ompi
agrees allgather 3000 10000 100000 1 0 -np 300
agrees allgather 2000 4000 5000 1 0 -np 320 -ppn 32 -platform flat.xml
agrees allgather 16384 100000 20000 1 0 -np 384 -ppn 128 -platform archer2

# Where messages within a host meet no other, a ring is exact.
share=1e-9
agrees allgather 1000 16000 300000 1 0 -np 150 -ppn 35
agrees allgather 16384 50000 300000 1 1000000 -np 150 -ppn 35
agrees allgather 1000 30000 30000 1 0 -np 150 -ppn 35 --cfg=smpi/coll-selector:ompi3
agrees allgather 1000 9000 300000 2 0 -np 300 -ppn 16 --cfg=smpi/async-small-thresh:0
agrees iallgather 1000 9000 300000 1 0 -np 150 -ppn 35 --cfg=orrery/node-model:no \
    --cfg=smpi/os:0:0:0 --cfg=smpi/ois:0:0:0 --cfg=smpi/or:0:0:0

# By default, and too large for messages. Each of 4,095 rounds fills the link of every host.
simulate -np 4096 -ppn 128 -platform flat.xml --cfg=network/model:raw --cfg=orrery/inner-work:no \
    ./timed_exchange alltoall 99984 0 1 0
is_near "$date" '(4095 * (2e-6 + 128 * 1e5 / 1e10))' 1e-6 || fail "4,096 ranks take $date s"

# Where blocks would queue between hosts, it keeps to messages, and says why.
ring='-np 160 -ppn 3 -platform tree.xml ./timed_exchange allgather 30000 0 1 0'
# shellcheck disable=SC2086 # a list of arguments
simulate $ring
by_messages=$date
# shellcheck disable=SC2086 # likewise
simulate --cfg=orrery/coll-aggregate-above:0 $ring
says 'a collective on 160 ranks is timed message by message'
[ "$date" = "$by_messages" ] || fail "the ring takes $date s, against $by_messages"

# So it does where the call ends while a lag between hosts still grows.
batches='-np 576 -ppn 64 -platform flat.xml ./timed_exchange alltoall 1024 200000 1 0'
# shellcheck disable=SC2086 # a list of arguments
simulate --cfg=orrery/coll-aggregate-above:0 $batches
says 'message by message, which is slow, as its ranks come too far apart'

# Bruck's copies of folded blocks are counted, and take as long as those that are made.
bruck='-np 2050 ./timed_exchange alltoall 1 0 1 0'
# shellcheck disable=SC2086 # a list of arguments
simulate --cfg=smpi/shared-malloc:no $bruck
one_by_one=$date
# shellcheck disable=SC2086 # likewise
simulate $bruck
is_near "$date" "$one_by_one" 1e-9 || fail "Bruck's takes $date s, against $one_by_one"
