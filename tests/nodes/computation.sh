#!/bin/sh
# Computation that competes for memory.
# shellcheck source=tests/nodes/common.sh
. "$(dirname "$0")/common.sh"
needs_built_with Zydis
build kernels

# works MICROSECONDS RANKS RANKS_PER_HOST OPTION...: rank r computes for r + 1 ms, and copies 1 MB in each.
works() {
    microseconds=$1
    placing="-np $2 -ppn $3"
    shift 3
    # shellcheck disable=SC2086 # a list of options
    gives 0 smpirun -platform zone.xml $placing --cfg=smpi/simulate-computation:no \
        --cfg=orrery/memory-traffic:2GBps "$@" ./kernels
    near "$(predicted)" "$microseconds" 0.05 "$placing $*"
}

node memory-bandwidth=2GBps
works 2000 2 2
works 4000 4 1
# Of the 10 MB, the last rank has 1 left at 4.5 ms, and no rival.
works 5000 4 4
works 4000 4 4 --cfg=orrery/memory-traffic:0
works 4000 4 4 --cfg=orrery/node-model:no
node memory-bandwidth=2GBps numa-regions=4
# Ranks 2 and 3 share a region of 0.5 GB/s.
works 14000 4 4
node memory-bandwidth=2GBps core-memory-bandwidth=250MBps
works 4000 1 1

# lasts_between LOW HIGH OPTION...: so many microseconds.
lasts_between() {
    limits="-v low=$1 -v high=$2"
    shift 2
    gives 0 smpirun -platform zone.xml "$@"
    # shellcheck disable=SC2086 # a list of options
    awk $limits -v time="$(predicted)" 'BEGIN { exit !(time > low && time < high) }'
}

# is_unhindered KERNEL BYTES SWEEPS: on 8 ranks, each of which could take all of the node's memory.
is_unhindered() {
    gives 0 smpirun -platform zone.xml -np 8 -ppn 8 --cfg=orrery/memory-traffic:0 ./kernels "$@"
    lasts_between 0 "$(predicted | awk '{ print 2 * $1 }')" -np 8 -ppn 8 ./kernels "$@"
}

# These are measured, and so held only to a factor of two. The ranks read 1,536 MB and write half as
# much, which is like copying 1,152 MB, however fast this machine's memory is.
node memory-bandwidth=1GBps cache-size=32MB
for workers in 1 2; do
    in_some_try "a stream is bound by memory, on $workers workers" lasts_between 576000 2304000 \
        -np 8 -ppn 8 --cfg=contexts/nthreads:$workers ./kernels stream 16000000 12
done
in_some_try "a stream in the cache is not" is_unhindered stream 100000 2000
in_some_try "arithmetic is not" is_unhindered arithmetic 16000000 6

# A lone core has its limit too: 576 MB at 0.5 GB/s.
node memory-bandwidth=100GBps core-memory-bandwidth=500MBps cache-size=4MB
in_some_try "a stream is bound by its core" lasts_between 576000 2304000 \
    -np 1 ./kernels stream 16000000 48
