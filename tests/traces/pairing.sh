#!/bin/sh
# Each kind of transfer reaches each format, with ends that a reader pairs rightly.
# shellcheck source=tests/traces/common.sh
. "$(dirname "$0")/common.sh"
needs_built_with OTF2
needs otf2-print pj_dump jq

build every_kind -pthread
traces() {
    rm -rf t
    simulate -np 4 -trace-format "$1" -trace-file t ./every_kind threads
}

traces otf2
gives 0 otf2-print -Werror t.otf2
[ "$(awk -f "$here/pairs.awk" out)" = "36 messages" ] || fail "$(awk -f "$here/pairs.awk" out)"
shows '^MPI_ISEND +0 .*Receiver: 2 \(.*<1>\), Communicator: "reversed".*Length: 2,'
shows '^MPI_COLLECTIVE_END +2 .*BCAST, Communicator: "reversed".*Root: 1 .*Sent: 40, Received: 0'
shows '^NON_BLOCKING_COLLECTIVE_COMPLETE +3 .*ALLGATHER.*Sent: 10, Received: 40'
shows '^COMM_DESTROY +1 .*"reversed"'
shows '^RMA_PUT +0 .*Remote: 2 \(.*<1>\), Bytes: 100'
shows '^RMA_ACQUIRE_LOCK +1 .*Remote: 0 \(.*<3>\).*SHARED'
shows '^IO_OPERATION_BEGIN +2 .*data".*WRITE.*COLLECTIVE.*300'
shows '^MPI_RECV +4294967297 .*Length: 8'
shows '^ENTER +1 .*"waiting for a thread"'

# The numbers are those of Extrae's MPI_EventEncoding.h and events.h.
traces paraver
cp t.prv out
shows '^c:1:[0-9]+:4:4:3:2:1$'
for event in 50000001:34 50000001:41 50000001:40 50000002:160 50000003:31 50000003:23 \
    50000003:124 50000004:65 50000004:68 50000005:150 50001000:100:50001001:2 50000110:300 \
    '50100001:40:50100002:0:50100004:[0-9]+:50100003:1'; do
    shows "^2:.*:$event\$"
done
shows '^3:1:1:1:1:[0-9:]*:2:1:2:1:[0-9:]*:100:0$'
shows '^3:1:1:1:1:[0-9:]*:2:1:2:2:[0-9:]*:8:8$'
grep -qx 'rank 3, thread 1' t.row || fail "a thread has no row"

traces perfetto
holds t '.traceEvents | map(select(.flow_in and .args.bytes == 200)) | length == 4' \
    '.traceEvents | map(select(.args.name == "rank 2, thread 1")) | length == 1'

traces paje
gives 0 pj_dump t
shows '^State, rank-2-thread-1, .*PMPI_Recv'
shows '^State, rank-2, .*waiting for a thread'
shows '^State, rank-2, .*PMPI_File_write_at_all'
