#!/bin/sh
# Hand-worked times in each kind of zone.
# shellcheck source=tests/networks/common.sh
. "$(dirname "$0")/common.sh"

# From a to c through r is two links. Through b and s it is three, though they are quicker.
mesh() {
    cat <<END
<host id='a' speed='1Gf'/><host id='b' speed='1Gf'/><host id='c' speed='1Gf'/>
<host id='alone' speed='1Gf'/><router id='r'/><router id='s'/>
<link id='ar' bandwidth='10MBps' latency='10us'/><link id='rc' bandwidth='5MBps' latency='20us'/>
<link id='ab' bandwidth='10MBps' latency='1us'/><link id='bs' bandwidth='10MBps' latency='2us'/>
<link id='sc' bandwidth='10MBps' latency='4us'/><link id='side' bandwidth='20MBps' latency='7us'/>
<route src='a' dst='r'><link_ctn id='ar'/></route><route src='r' dst='c'><link_ctn id='rc'/></route>
<route src='a' dst='b'><link_ctn id='ab'/></route><route src='b' dst='s'><link_ctn id='bs'/></route>
<route src='s' dst='c'><link_ctn id='sc'/></route>
$1
END
}

for routing in Floyd Dijkstra DijkstraCache; do
    mesh "" | zone $routing
    traffic "0 a c 984" "1000 c a 984" "2000 b c 984"
    arrive_at "230 1230 2106" -platform zone.xml
    traffic "0 a alone 984"
    traffic_fails "alone.*no route" -platform zone.xml
done

mesh "<bypassRoute src='a' dst='c'><link_ctn id='side'/></bypassRoute>" | zone Floyd
traffic "0 a c 984" "1000 c a 984"
arrive_at "57 1230" -platform zone.xml

zone Cluster <<END
<host id='a' speed='1Gf'/>
<link id='out' bandwidth='10MBps' latency='1us'/><link id='in' bandwidth='2MBps' latency='2us'/>
<host_link id='a' up='out' down='in'/>
<cabinet id='rack' prefix='n' suffix='' radical='0-1' speed='1Gf' bw='5MBps' lat='4us'/>
<backbone id='spine' bandwidth='20MBps' latency='10us'/>
END
traffic "0 a n0 984" "1000 n0 a 984" "2000 n0 n1 984"
arrive_at "215 1516 2218" -platform zone.xml

# 3-4-5 in the plane, and heights of 1 and 2 ms.
zone Vivaldi <<END
<peer id='p' speed='1Gf' bw_in='1MBps' bw_out='10MBps' coordinates='0 0 1'/>
<peer id='q' speed='1Gf' bw_in='5MBps' bw_out='2MBps' coordinates='3 4 2'/>
END
traffic "0 p q 984" "10000 q p 984"
arrive_at "8200 19000" -platform zone.xml

echo "<host id='a' speed='1Gf'/><host id='b' speed='1Gf'/>" | zone None
traffic "0 a b 984"
traffic_fails "route" -platform zone.xml

zone Wifi <<END
<host id='a' speed='1Gf'/><host id='b' speed='1Gf'/><link id='air' bandwidth='54Mbps'/>
END
traffic_fails "Wi-Fi.*network/engine:simgrid" -platform zone.xml
