#!/bin/sh
# Each trace reads back with its viewer's own tools, and a full disk leaves none.
# shellcheck disable=SC2086 # $LATE is a list of options
# shellcheck source=tests/traces/common.sh
. "$(dirname "$0")/common.sh"
needs jq pj_dump

build late
build_planted
comment='a "quoted" comment, with a \ too'

gives 0 smpirun $LATE -trace -trace-comment "$comment" ./late
gives 0 pj_dump smpi_simgrid.trace
shows '^State, rank-1, MPI_STATE, 1\.0+, 2\.10010*, .*PMPI_Recv$'
shows '^Link, .*MPI_LINK, 2\.0+, 2\.10010*, .*rank-0, rank-1'

gives 0 smpirun $LATE -trace-format paraver -trace-comment "$comment" ./late
cp smpi_simgrid.prv out
shows '^#Paraver .*:2600100000_ns:'
shows '^1:2:1:2:1:0:1000000000:1$'
shows '^3:1:1:1:1:2000000000:2000000000:2:1:2:1:1000000000:2100100000:9999984:0$'
grep -q MPI_Recv smpi_simgrid.pcf || fail "the .pcf file lacks MPI_Recv"
grep -q 'LEVEL THREAD SIZE 2' smpi_simgrid.row || fail "the .row file lacks the ranks"

gives 0 smpirun $LATE -trace-format perfetto -trace-comment "$comment" ./late
holds smpi_simgrid.json \
    '.traceEvents | map(select(.name == "MPI_Recv"))[0].ts | near(1e6)' \
    '.traceEvents | map(select(.flow_out))[0].ts | near(2e6)' \
    '.traceEvents | map(select(.flow_in))[0].ts | near(2100100)'

# Every option at once, with names that need quoting.
sed 's/prefix="a"/prefix="a \&quot;b"/' planted.xml >odd.xml
gives 0 smpirun -np 16 -platform odd.xml -trace -trace-grouped -trace-resource \
    --cfg=tracing/smpi/computing:yes,tracing/smpi/internals:yes,tracing/smpi/display-sizes:yes \
    -trace-file odd.trace ./planted
gives 0 pj_dump odd.trace
[ "$(grep -c '^State.*PMPI_Allreduce' out)" = 320 ] || fail "Paje: not 320 reductions"
shows '^Variable, uplink, '

for format in paje paraver perfetto ti; do
    full_disk_spares_older $format
done
gives 1 smpirun $LATE -trace -trace-file /dev/full ./late
says '^orrery: error: .*No space left'
