#!/bin/sh
# Hosts and links that change with time, and the energy that they use. The values are hand-worked.
# shellcheck source=tests/networks/common.sh
. "$(dirname "$0")/common.sh"

# pair HOST_ATTRIBUTES LINK_ATTRIBUTES
pair() {
    zone Full <<END
<host id='a' speed='1Gf,500Mf' core='4' $1>
  <prop id='wattage_per_state' value='10:40:100, 5:20:50'/>
</host>
<host id='b' speed='1Gf'><prop id='wattage_per_state' value='1:2:2'/></host>
<link id='l' bandwidth='10MBps' latency='10us' $2><prop id='wattage_range' value='1000:3000'/></link>
<route src='a' dst='b'><link_ctn id='l'/></route>
END
}

# Half of the first message has gone when the link changes speed.
traffic "0 a b 984" "1000 a b 984"
pair "" "bandwidth_file='changes'"
printf '0.00006 5e6\n' >changes
arrive_at "160 1210" -platform zone.xml
printf '\357\273\277# As Windows saves it.\r\n\r\n0.00006 5e6' >changes
arrive_at "160 1210" -platform zone.xml
printf '0 1e7\n0.00006 5e6\nLOOPAFTER 0.00094\n' >changes
arrive_at "160 1160" -platform zone.xml
printf '0.00006 2e7\n' >changes
arrive_at "85 1060" -platform zone.xml
printf '0 1e7\n1 -1\n' >changes
traffic_fails "only a state can be negative.* line 2 of" -platform zone.xml
printf '2 1e7\n1 5e6\n' >changes
traffic_fails "changes:2: the dates must be in order" -platform zone.xml

pair "" "latency_file='changes'"
printf '0.0005 0.00005\n' >changes
arrive_at "110 1150" -platform zone.xml

pair "" "state_file='changes'"
printf '0.0003 0\n0.0006 1\n' >changes
arrive_at "110 1110" -platform zone.xml
printf '0.00105 0\n' >changes
traffic_fails "link.*l" -platform zone.xml
printf '0.00105 -1.0\n' >changes
traffic_fails "link.*l" -platform zone.xml
pair "state_file='changes'" ""
printf '0.0005 0\n' >changes
traffic_fails "host.*a" -platform zone.xml

# 1000 W for 110 us, and 2000 W more for 100 us.
traffic "0 a b 984"
pair "" ""
arrive_at 110 -platform zone.xml --cfg=plugin:link_energy
says "Total energy over all links: 0.310000"

# shellcheck disable=SC2086 # a list of flags
smpicc $sanitizers -O1 "$tests/networks/pstates.c" -o pstates
run_pstates() {
    gives 0 smpirun -np 1 -platform zone.xml --cfg=smpi/simulate-computation:no \
        --cfg=smpi/wtime:0 --cfg=plugin:host_energy ./pstates
}

# One busy core of four takes 40 + 60 / 4 W, and in pstate 1, 20 + 30 / 4 W.
run_pstates
shows '^computed 1.000 s 55.000 J'
shows '^slept 3.000 s 75.000 J'
shows '^slowed 5.000 s 130.000 J'
says "Total energy consumption: 135.000000 Joules"

pair "speed_file='changes'" ""
printf '0.5 0.25\n' >changes
run_pstates
shows '^computed 2.500 s'
