#!/bin/sh
# Under the ompi selector, and with each of its algorithms, a collective takes SimGrid's time within
# 0.1%: both for the last rank to leave, and on average.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/../ranks/common.sh"
needs_simgrid

build collective_times
"$simgrid/bin/smpicc" -O1 "$here/collective_times.c" -o theirs

# compare RANKS SETTINGS CASE...: SimGrid's lazy solver strays from its full one, which we follow.
compare() {
    seq 0 27 | sed "s/.*/h&:$((($1 + 27) / 28))/" >hosts
    title="$1 ranks, $2"
    options="-np $1 -hostfile hosts --cfg=smpi/simulate-computation:no --cfg=smpi/host-speed:1Gf"
    for setting in $2 network/optim:Full; do
        options="$options --cfg=$setting"
    done
    shift 2
    # shellcheck disable=SC2086 # a list of options
    "$ORRERY_PREFIX/bin/smpirun" --cfg=orrery/like:simgrid $options -platform "$here/sites.xml" ./collective_times "$@" \
        >our-times 2>err || fail "$title: our run failed"
    # shellcheck disable=SC2086
    "$simgrid/bin/smpirun" $options -platform "$here/sites.xml" ./theirs "$@" >their-times 2>err ||
        fail "$title: SimGrid's run failed"
    paste our-times their-times |
        awk '$1 == $4 && ($2 / $5 - 1) ^ 2 < 1e-6 && ($3 / $6 - 1) ^ 2 < 1e-6 { same++; next }
             { print } END { exit same != '$#' }' >out || fail "$title: the times differ"
}

for ranks in 2 3 6 13 34; do
    cases=barrier:0:0
    for bytes in 4 100 3000 20000 70000; do
        for collective in bcast gather reduce ordered_reduce allreduce ordered_allreduce; do
            cases="$cases $collective:$bytes:$((bytes / 3))"
        done
        # SimGrid's non-blocking linear scatter fails at other roots.
        cases="$cases scatter:$bytes:0"
        [ $((ranks * bytes)) -lt 300000 ] || continue
        for collective in allgather allgatherv reduce_scatter reduce_scatter_block; do
            cases="$cases $collective:$bytes:0"
        done
    done
    # shellcheck disable=SC2086 # a list of cases
    compare $ranks smpi/coll-selector:ompi $cases alltoall:100:0
done

overheads="smpi/os:0:2e-6:1e-9 smpi/ois:0:1e-6:1e-9 smpi/or:0:3e-6:2e-9"
for algorithm in bcast:NTSL bcast:NTSB bcast:ompi_pipeline bcast:ompi_split_bintree \
    bcast:mvapich2_knomial_intra_node reduce:ompi_chain reduce:ompi_pipeline reduce:ompi_binary \
    reduce:ompi_binomial reduce:ompi_in_order_binary reduce:default allreduce:lr allgatherv:GB \
    allgather:ompi_neighborexchange alltoallv:ompi_basic_linear gather:ompi_basic_linear \
    scatter:ompi_basic_linear reduce_scatter:ompi_ring reduce_scatter:ompi_butterfly \
    reduce_scatter:ompi_basic_recursivehalving; do
    compare 10 "smpi/$algorithm $overheads" "${algorithm%:*}:5001:3" "${algorithm%:*}:150001:0"
done
# These send empty messages, whose overheads changed after SimGrid 3.32.
compare 11 "smpi/barrier:ompi_tree smpi/gather:ompi_linear_sync" barrier:0:0 gather:5001:3 \
    gather:150001:0
