#!/bin/sh
# Traces that were written by hand, or by the first version of our format.
# shellcheck source=tests/traces/common.sh
. "$(dirname "$0")/common.sh"

# replays SECONDS FILE: a message takes 100 us, and 1 s for each 100 MB. Its header is too small to show.
replays() {
    gives 0 smpirun -platform plain.xml --cfg=network/model:raw -replay "$2"
    near "$(predicted)" "$1" 1e-5 "$2"
}

cat >both <<END
# 0.5 s of work, 8 MB there, 0.25 s of sleep, and 1 MB back during 1 ms of work
0 init
1 init
0 compute 5e8
0 send 1 0 1e6 0
1 recv 0 0 1e6 0
0 irecv 1 7 1e6
1 sleep 0.25
1 Isend 0 7 1e6
0 compute 1e6
0 wait 1 0 7
1 waitAll
0 finalize
1 finalize
END
replays 0.8402 both
echo both >index
replays 0.8402 index
grep ^0 both >zero
{ printf '\357\273\277\r\n' && grep ^1 both | tr '[:lower:]' '[:upper:]' | sed 's/$/\r/' | head -c -2; } >one
printf '\357\273\277zero\r\n\r\none' >index
replays 0.8402 index

# Rank 2 computes 0.1 s, and then sends 1 MB to rank 0, the only other member of a communicator.
cat >version1 <<END
#@ 0 version 1 3
#@ 1 version 1 3
#@ 2 version 1 3
0 init
1 init
2 init
2 compute 1e8 region=4
#@ 0 comm 1 20 0 1 2 2 -2 0
#@ 2 comm 1 20 0 1 2 2 -2 0
0 sub_ibcast 1000000 0 6 comm=1 id=1 recvunit=8
2 sub_bcast 1000000 0 6 comm=1 recvunit=8
0 wait -333 -333 -779 id=1
#@ 0 forget 1
#@ 0 end
#@ 1 end
#@ 2 end
END
replays 0.1101 version1
tr ' ' '\t' <version1 >tabbed
replays 0.1101 tabbed
sed 's/^#@ /#@/' version1 >tight
replays 0.1101 tight
gives 0 smpirun -platform plain.xml --cfg='network/model:raw orrery/scaled-regions:3+4 orrery/region-scale:2' -replay version1
near "$(predicted)" 0.0601 1e-5 'a faster region'

# rejects PATTERN LINE: as the second line of rank 0.
rejects() {
    printf '0 init\n1 init\n%s\n' "$2" >bad
    refuses "bad:3: .*$1" smpirun -replay bad
}
rejects "no action 'dance'" '0 dance'
rejects 'not in CR alone' "$(printf '0 barrier\r1 barrier')"
rejects 'expected a rank and an action' 'send 1 0 8'
rejects 'lacks a count' '0 send 1 0'
rejects 'needs a number' '0 compute 1,5'
rejects 'needs a whole number for a root, not 0.5' '0 bcast 8 0.5'
rejects 'must be from 0' '0 compute -1'
rejects 'names rank 2' '0 send 2 0 8'
rejects 'must be from 0' '0 send 1 0 1e30'
rejects 'cannot be replayed' '0 alltoall 6e10 6e10 0 0'
rejects 'no size for this derived type' '0 send 1 0 8 -1'
rejects 'no type has the number' '0 send 1 0 8 99'
rejects 'too many fields' '0 barrier 1'
rejects 'a root must be from 0 to 1' '0 bcast 8 2'
rejects 'no request was started' '0 wait 1 0 0'
rejects 'which request' '0 waitAny 2'
rejects 'no communicator 3' '0 sub_barrier comm=3'
rejects 'ranks that the trace lacks' '#@ 0 comm 1 20 0 1 0 2 2 0'
rejects 'not an option' '0 barrier colour=3'
rejects 'version 2' '#@ 0 version 2 2'
rejects 'another collective call' "$(printf '1 win_create 12 0 0 0\n0 internal 1 8 0')"

printf 'one\nzero\n' >index
refuses 'one has no line for rank 0' smpirun -replay index
printf 'zero\nabsent\n' >index
refuses "index:2: there is no file 'absent'" smpirun -replay index
: >index
refuses 'holds no trace' smpirun -replay index
printf '0 init\n1 init\n0 recv 1 0 8\n' >stuck
refuses 'deadlock' smpirun -replay stuck
