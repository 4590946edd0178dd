#!/bin/sh
# The report sees every kind of wait, names causes and not victims, and leads with a failure.
# shellcheck source=tests/traces/common.sh
. "$(dirname "$0")/common.sh"
needs jq

# explain RANKS ARGUMENT...: leaves run.json.
explain() {
    ranks=$1
    shift
    simulate -np "$ranks" --cfg=network/model:raw -report run.json "$@"
}

about() {
    echo "(. - $1 | fabs) < 0.001"
}

text_of() {
    echo "[.findings[] | select(.kind == \"$1\") | .text] | length == 1 and (.[0] | test(\"$2\"))"
}

build plots
explain 6 ./plots chain
holds run.json "$(text_of late_sender 'their cause, 9[0-9]% of these waits are for rank 0')" \
    "$(text_of polling 'are for rank 0')" ".ranks[3].polling | $(about 1.1)" \
    ".ideal_network_seconds | $(about 1)" '.date | fromdate > 1.7e9'

explain 4 ./plots master
holds run.json '.findings[0] | .kind == "idle_ranks" and (.title | test("rank 0 "))' \
    'all(.findings[]; .kind != "load_imbalance" and (.text | test("overloaded") | not))'

explain 3 ./plots lock
holds run.json ".ranks[1].window_wait | $(about 0.6)" ".ranks[1].transfer | $(about 0.1)" \
    ".ideal_network_seconds | $(about 1)" ".critical_path.network | $(about 0.2006)" \
    '.call_sites[] | select(.name == "MPI_Put") | .bytes_sent == 2 * 9999984' \
    '.heaviest_pairs[:2] | map([.from, .to]) | sort == [[0, 2], [1, 2]]' \
    ".links[0] | .bytes > 2 * 9999983 and (.busy_seconds | $(about 0.2))" \
    "$(text_of window_wait 'are for rank 0')" "$(text_of transfer MPI_Put)" \
    '.total | .late_sender + .late_receiver + .collective_wait + .transfer + .polling + .other
        - .mpi_seconds | near(0)'
gives 0 orrery sensitivity -o ranking.json --regions 0 --links 0 -- smpirun -np 3 \
    -platform plain.xml --cfg=smpi/simulate-computation:no,network/model:raw ./plots lock
holds ranking.json ".changes[] | select(.kind == \"bandwidth\") | .seconds | $(about 1.1008)"

explain 1 ./plots self
holds run.json '.total | .bytes_sent == 1100 and .bytes_received == 1100' \
    '.heaviest_pairs == [{from: 0, to: 0, bytes: 1100, messages: 2}]' \
    'all(.findings[]; .title | test("ranks|Late|Idle|imbalance") | not)'

# The disk takes 1 s, and the way to it 0.01 s.
cat >server.xml <<'END'
<platform version="4.1"><zone id="all" routing="Full">
  <host id="client" speed="1Gf"><prop id="remote_disk" value=":store:server"/></host>
  <host id="server" speed="1Gf"><disk id="store" read_bw="1MBps" write_bw="1MBps"/></host>
  <link id="wire" bandwidth="100MBps" latency="0"/>
  <route src="client" dst="server"><link_ctn id="wire"/></route>
</zone></platform>
END
gives 0 smpirun -np 1 -platform server.xml --cfg=smpi/simulate-computation:no,network/model:raw \
    -report run.json ./plots file
holds run.json ".total.file_access | $(about 1.01)" '.total.bytes_written == 1000000' \
    ".ideal_network_seconds | $(about 1)" '.links[0] | .name == "wire" and .bytes == 1000000' \
    '.findings[0].kind == "file_access"'

gives 0 smpirun -np 1 -report run.json ./plots loop
holds run.json '.regions[0] | (.place | test("^the loop around plots.c:[0-9]+-[0-9]+$"))
    and .hottest.function == "burn"'

explain 2 ./plots relay
holds run.json ".ideal_network_seconds | $(about 1.75)" '[.threads[] | [.rank, .thread]] == [[1, 0], [1, 1]]' \
    ".threads[0].thread_wait | $(about 1.35)" ".threads[1].late_sender | $(about 1)" \
    ".ranks[1].computing | $(about 0.5)" '[.critical_path.segments[][4]] | index(1)'
refuses 'MPI_Recv from a second thread' smpirun -np 2 -trace-ti ./plots relay

explain 2 ./plots nothing
holds run.json '[.findings[].title] == ["The run takes no simulated time"]'

# fails STATUS PATTERN ARGUMENT...
fails() {
    wanted=$1 pattern=$2
    shift 2
    gives "$wanted" smpirun -np 2 -platform plain.xml --cfg=smpi/simulate-computation:no \
        -report run.json ./plots "$@"
    holds run.json ".findings[0] | .kind == \"failure\" and (.title | test(\"$pattern\"))"
}

fails 3 'MPI_Abort' fail abort
says 'run.json reports the run up to this failure'
holds run.json '.simulated_seconds == null' '.failure.analysed_seconds | near(1)' \
    '.ranks[0].computing | near(1)' '[.timeline.unfinished[][0]] == [0, 1]'
fails 1 deadlock fail deadlock
holds run.json '.failure.lines[1] | test("MPI_Recv.*plots.c")'
fails 134 'rank 0 crashed' fail crash
fails 1 'exited with status 1' exit

cp run.json older.json
smpirun -np 2 -report run.json ./plots fail interrupt 2>err &
await test -d spinning
kill $!
if wait $!; then fail 'an interrupted job has succeeded'; fi
says 'run.json is left as it was'
cmp run.json older.json || fail 'an interrupted job has changed the report'
