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

# copies MEGABYTES KERNEL BYTES SWEEPS: 8 ranks take as long as a copy of so much, within a factor of
# three, however fast this machine's memory is.
copies() {
    megabytes=$1
    shift
    in_some_try "$* is bound by memory" lasts_between $((333 * megabytes)) $((3000 * megabytes)) \
        -np 8 -ppn 8 ./kernels "$@"
}

# is_unhindered KERNEL BYTES SWEEPS: on 8 ranks, each of which could take all of the node's memory.
is_unhindered() {
    gives 0 smpirun -platform zone.xml -np 8 -ppn 8 --cfg=orrery/memory-traffic:0 ./kernels "$@"
    lasts_between 0 "$(predicted | awk '{ print 3 * $1 }')" -np 8 -ppn 8 ./kernels "$@"
}

node memory-bandwidth=1GBps cache-size=16MB
# The ranks read 3,072 MB and write half as much.
export ORRERY_CFG_CONTEXTS_NTHREADS=1
copies 2304 stream 16000000 24
export ORRERY_CFG_CONTEXTS_NTHREADS=2
copies 2304 stream 16000000 24
copies 4608 polling_stream 16000000 48
copies 1536 stencil 16000000 24
# A cache of 2 MB holds one line in sixteen. The indices add as much.
copies 4096 gather 32000000 32
copies 5760 update 32000000 24
copies 5760 deposit 32000000 24
copies 2304 blocks 16000000 24
copies 3072 stride 32000000 96
copies 1536 transposition 16000000 24

in_some_try "a small stream stays in the cache" is_unhindered stream 100000 2000
in_some_try "a small table does" is_unhindered update 200000 2000
in_some_try "arithmetic needs no memory" is_unhindered arithmetic 16000000 6

# A lone core has its limit too: 576 MB at 0.5 GB/s.
node memory-bandwidth=100GBps core-memory-bandwidth=500MBps cache-size=4MB
in_some_try "a stream is bound by its core" lasts_between 384000 3456000 \
    -np 1 ./kernels stream 16000000 48
