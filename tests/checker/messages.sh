#!/bin/sh
# -check finds errors of messages and collectives, which an ordinary run survives.
# shellcheck source=tests/checker/common.sh
. "$(dirname "$0")/common.sh"

build exchanges -O0
finds exchanges send_changed 'buffer changed in flight: that of MPI_Isend'
finds exchanges receive_changed 'buffer changed in flight: that of MPI_Irecv'
finds exchanges restarted 'buffer changed in flight: that of MPI_Start'
finds exchanges crossed 'overlapping buffers: MPI_Irecv writes to 4 bytes'
checks 1 exchanges shared
says 'different data to the same bytes'
finds exchanges aliased 'sendbuf and recvbuf share bytes'
finds exchanges head_to_head 'only buffering would let rank 0 go on'
finds exchanges early_root 'deadlock'
finds exchanges race 'took the message of rank 2 before that of rank 1'
finds exchanges large_tag 'tag too large: it is 2097152'
finds exchanges hoard 'too many communicators: the rank has 2047'
finds exchanges forgotten 'nothing completed this MPI_Ibcast'
finds exchanges unreceived 'unreceived message: 4 bytes'
for deed in send_changed crossed head_to_head early_root race large_tag; do
    run_unmeasured 0 3 ./exchanges $deed
done
for deed in token interleaved largest_tag recycle; do
    passes exchanges $deed
done
passes exchanges head_to_head --cfg=orrery/check-except:buffering
passes exchanges race --cfg=orrery/check-except:order,orrery/check-except:limits
! grep -q 'predicted time' err || fail "a checked run gives a prediction"
refuses 'cannot go with -report' smpirun -np 3 -check -report report.json ./exchanges recycle

# A seed repeats its order, and other seeds give others.
for seed in 0 1 2; do
    passes exchanges served --cfg=orrery/seed:$seed
    mv out order$seed
done
passes exchanges served --cfg=orrery/seed:2
cmp out order2 || fail "a seed does not repeat"
[ "$(cksum order? | cut -d' ' -f1 | sort -u | wc -l)" = 3 ] || fail "seeds give the same order"
passes exchanges overtaken
seed=1
while smpirun -np 3 -check --cfg=smpi/simulate-computation:no,orrery/seed:$seed \
    ./exchanges overtaken 2>err; do
    seed=$((seed + 1))
    [ $seed -le 20 ] || fail "no seed lets a message overtake a buffered one"
done
says "orrery/seed:$seed repeats"

for option in -check --cfg=orrery/check:no; do
    run_unmeasured 1 3 $option ./exchanges wrong_tag
    says "near match: rank 1 .* from rank 0, but with tag 8, not 7.*:$(line_of exchanges.c wrong_tag)"
    run_unmeasured 1 3 $option ./exchanges wrong_comm
    says "near match: .*on another communicator.*:$(line_of exchanges.c wrong_comm)"
done
