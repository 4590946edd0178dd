#!/bin/sh
# What only SimGrid's engine can do is refused without it.
# shellcheck source=tests/networks/common.sh
. "$(dirname "$0")/../networks/common.sh"

simgrid=--cfg=network/engine:simgrid

traffic "0 n100 n101 1000"
traffic_fails "network/model:IB .* add $simgrid" -platform "$tests/mpi/cluster.xml" --cfg=network/model:IB

# An installation without the plug-in says how to get it.
cp -R "$ORRERY_PREFIX" bare
find bare -name simgrid-engine -exec rm {} +
refuses "plug-in that is not installed.*libsimgrid-dev" bare/bin/smpirun $simgrid ./messages
