#!/bin/sh
# A replay takes as long as its run, on the same machine and on others.
# shellcheck source=tests/traces/common.sh
. "$(dirname "$0")/common.sh"
build habits

overheads='--cfg=smpi/os:0:2e-6:1e-9 --cfg=smpi/ois:0:1e-6:1e-9 --cfg=smpi/or:0:3e-6:1e-9'
steady='messages collectives derived communicators lasting oddities'
for habit in $steady farm polling files windows; do
    # shellcheck disable=SC2086 # lists of options
    for options in '' "$overheads --cfg=smpi/coll-selector:mpich --cfg=smpi/init:1e-3"; do
        simulate -np 7 $options -trace-ti -trace-file "$habit" ./habits "$habit"
        expected=$(predicted)
        simulate $options -replay "$habit"
        near "$(predicted)" "$expected" 0.001 "$habit $options"
    done
done

# What the program does is the same on any machine, so one trace stands for it on all.
# shellcheck disable=SC2086 # a list of arguments
simulate -np 6 -trace-ti ./habits $steady
for options in '-platform fat-tree' '--cfg=smpi/coll-selector:mpich --cfg=smpi/barrier-finalization:yes'; do
    # shellcheck disable=SC2086 # lists of words
    simulate -np 6 $options ./habits $steady
    expected=$(predicted)
    # shellcheck disable=SC2086 # a list of options
    simulate $options -replay smpi_simgrid.txt
    near "$(predicted)" "$expected" 0.001 "$options"
done

# A loop of polls is a wait, which a faster network shortens.
fine='--cfg=smpi/test:1e-6 --cfg=smpi/iprobe:1e-6 --cfg=smpi/grow-injected-times:no'
# shellcheck disable=SC2086 # a list of options
{
    simulate -np 4 $fine -trace-ti -trace-file polls ./habits polling
    simulate -np 4 $fine --cfg=orrery/bandwidth-scale:2 ./habits polling
    expected=$(predicted)
    simulate $fine --cfg=orrery/bandwidth-scale:2 -replay polls
}
near "$(predicted)" "$expected" 0.01 'polls on a faster network'

# Measured computation, with three ranks on each core.
printf 'n0\nn1\n' >hosts
gives 0 smpirun -np 6 -platform plain.xml -hostfile hosts -trace-ti ./habits messages farm
expected=$(predicted)
gives 0 smpirun -platform plain.xml -hostfile hosts -replay smpi_simgrid.txt
near "$(predicted)" "$expected" 0.001 'measured computation'

# One file for all ranks; a trace that is moved with its index; a replay that is recorded.
mkdir first
simulate -np 5 -trace-ti -trace-file first/one --cfg=tracing/smpi/format/ti-one-file:yes ./habits farm communicators
expected=$(predicted)
[ "$(find first -type f | wc -l)" = 2 ] || fail 'there is more than one file and its index'
mv first second
simulate -replay second/one -trace-ti -trace-file again
near "$(predicted)" "$expected" 0.001 'one file'
simulate -replay again
near "$(predicted)" "$expected" 0.001 'a trace of a replay'

# What cannot be expressed or written leaves no trace, and spares the older one.
cp again kept
refuses 'MPI_Grequest_start, which a time-independent trace cannot express' \
    smpirun -np 2 -trace-ti -trace-file again ./habits generalised
refuses 'cannot write .*File too large' \
    sh -c 'ulimit -f 1 && exec smpirun -np 4 -trace-ti -trace-file again ./habits messages collectives'
cmp again kept || fail 'the index has changed'
[ "$(find again_files -type f | wc -l)" = 5 ] || fail 'files were left or lost'
refuses 'a trace of 5 ranks, and cannot be replayed on 4' smpirun -np 4 -replay again
sed -i '$d' "$(tail -n 1 again)"
refuses 'rank-5.txt:[0-9]+: the trace is cut short' smpirun -replay again
