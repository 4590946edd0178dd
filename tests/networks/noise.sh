#!/bin/sh
# Noise spreads the times of messages by the given deviation, keeps their mean, and follows its seed.
# shellcheck source=tests/networks/common.sh
. "$(dirname "$0")/common.sh"

zone Full <<END
<host id='a' speed='1Gf' core='400'/><host id='b' speed='1Gf' core='400'/>
<link id='l' bandwidth='10MBps' latency='100us' sharing_policy='FATPIPE'/>
<route src='a' dst='b'><link_ctn id='l'/></route>
END
seq 400 | sed 's/.*/0 a b 984/' >traffic

noisy() {
    arrivals -platform zone.xml --cfg=orrery/network-noise:0.2 --cfg=orrery/seed:"$1"
}

noisy 1 >first
noisy 1 >again
noisy 2 >other

# Each takes 200 us without noise. The bounds are four standard errors.
tr ' ' '\n' <first | awk '{ sum += $1; squares += $1 ^ 2 } END {
    mean = sum / NR
    deviation = sqrt(squares / NR - mean ^ 2)
    exit !(NR == 400 && mean > 192 && mean < 208 && deviation > 33 && deviation < 47)
}' || fail "the mean or the deviation is wrong"
cmp first again || fail "one seed gives two results"
! cmp -s first other || fail "two seeds give one result"
traffic_fails network-noise -platform zone.xml --cfg=orrery/network-noise:0.2 --cfg=network/model:bus
