#!/bin/sh
# A rank's threads see the cores of the simulated host, and their own stacks.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/common.sh"

build bound -fopenmp
run 0 50 -platform "$here/wide.xml" ./bound wide_host
run 0 50 -platform "$here/wide.xml" ./bound teams
run 0 3 --cfg=contexts/stack-size:512 ./bound own_stack

build runtimes -fPIC -lhwloc
run 0 5 --cfg=contexts/nthreads:1 ./runtimes stack_end
run 0 5 --cfg=contexts/nthreads:2,orrery/copies:3,orrery/parallel-burst:0 ./runtimes stack_end
run 0 5 -platform "$here/wide.xml" ./runtimes topology
