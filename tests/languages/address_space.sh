#!/bin/sh
# Stacks may be unlimited, and a job that fits under ulimit -v runs.
# shellcheck disable=SC3045 # every shell that we meet has these options of ulimit
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/../ranks/common.sh"

[ "$(ulimit -H -s) $(ulimit -H -v)" = 'unlimited unlimited' ] || skip "memory has a hard limit"

# Without probes of the stack, only the ends of a large array cost memory.
build limited -fno-stack-clash-protection
mv limited unprobed
build limited

ulimit -S -s unlimited
MEBIBYTES=1500 run 0 2 ./unprobed automatic
run_unmeasured 0 20000 ./limited small

ulimit -S -v 2000000
MEBIBYTES=100 run 0 2 ./unprobed automatic
run 0 1 ./limited spawning

ulimit -S -s 8192
MEBIBYTES=7 run 0 64 ./unprobed automatic
run 0 1000 ./limited small
run 0 16 ./limited folded
run 0 16 -trace -report report.html ./limited small
# The default platform has 16 million hosts.
for options in -analyze "-report report.html" --cfg=network/model:bus; do
    # shellcheck disable=SC2086 # a list of options
    gives 0 "$ORRERY_PREFIX/bin/smpirun" -np 16 $options ./limited small
done
run 1 100000 ./limited small
says "out of address space for 100000 stacks.*ulimit -v.* 2000000 KiB"
run 1 300 --cfg=contexts/stack-size:8192 ./limited small
says "300 stacks of 8192 KiB"
