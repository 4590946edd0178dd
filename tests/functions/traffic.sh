#!/bin/sh
# A skipped call draws on the node's memory as a real one does.
# shellcheck source=tests/functions/common.sh
. "$(dirname "$0")/common.sh"
build costs

cat >node.xml <<'END'
<?xml version="1.0"?>
<platform version="4.1">
  <cluster id="c" prefix="n" suffix="" radical="0-3" speed="1Gf" core="4" bw="10GBps" lat="1us">
    <prop id="node/memory-bandwidth" value="2GBps"/>
  </cluster>
</platform>
END

# on_nodes RANKS_PER_HOST OPTION...: 4 ranks make 100 calls of 1 s, each of which copies 1 GB.
on_nodes() {
    ranks_per_host=$1
    shift
    gives 0 "$ORRERY_PREFIX/bin/smpirun" -np 4 -ppn "$ranks_per_host" -platform node.xml \
        --cfg=smpi/simulate-computation:no,orrery/memory-traffic:2GBps "$@" ./costs even 100
}

on_nodes 4
predicts 200 0.1
on_nodes 4 -sample plain -sample-save crowded
predicts 200 0.1
runs_at_most 80

# What is saved is a call's own time and bytes, and not the stall of the run that measured it.
on_nodes 1 -sample-file crowded
prints "ran 0"
predicts 100 0.1
on_nodes 1 -sample plain -sample-save alone
on_nodes 4 -sample-file alone
prints "ran 0"
predicts 200 0.1
on_nodes 4 -sample-file alone -speedup plain:4
predicts 50 0.1
