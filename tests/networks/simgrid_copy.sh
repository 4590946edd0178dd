#!/bin/sh
# SimGrid's engine gets a copy of the platform that it can read, and that means the same.
# shellcheck source=tests/networks/common.sh
. "$(dirname "$0")/common.sh"
needs_built_with SimGrid

# on_both DATES PLATFORM
on_both() {
    arrive_at "$1" -platform "$2" --cfg=network/model:raw
    arrive_at "$1" -platform "$2" --cfg=network/model:raw,network/engine:simgrid
}

# outermost TOPOLOGY PARAMETERS: a cluster in no zone, in a file that is not well-formed.
outermost() {
    cat >cluster.xml <<END

<!-- run with --cfg=a:b -->
<?xml version='1.0'?>
<platform version="4.10">
  <random id="unused"/>
  <cluster id="c"prefix="n"suffix="" radical="0-3" speed="1Gf" <!-- core="4" --> core="2.0"
           bw="10MBps" lat="10us" topology="$1" topo_parameters="$2"/>
</platform>
END
}

traffic '0 n0 n1 984'
outermost TORUS 2,2
on_both 110 cluster.xml
outermost FAT_TREE '1;4;1;1'
on_both 120 cluster.xml

# A profile may stand in the file itself.
zone Full <<END
<host id="a" speed="1Gf" pstate="0.0"/><host id="b" speed="1Gf"/>
<link id="l" bandwidth="10MBps" latency="10us"/>
<trace id="t" periodicity="1">
  0 0.5
</trace>
<trace_connect kind="SPEED" trace="t" element="a"/>
<route src="a" dst="b"><link_ctn id="l"/></route>
END
traffic '0 a b 984'
on_both 110 zone.xml
