#!/bin/sh
# Handshakes, and what moves while a rank is outside MPI for 1000 us. Worked by hand.
# shellcheck source=tests/nodes/common.sh
. "$(dirname "$0")/common.sh"

traffic "0 n0 n1 984"
node cards=1
arrive 110 "$waiting"
takes 1000 overlap 2 1 "$waiting"

node progress=card
arrive 110
arrive 130 "$waiting"
# A latency factor that rises with the size holds the handshake already.
arrive 150 "$waiting" '--cfg=smpi/lat-factor:0:1;500:5'
arrive 160 "$waiting" --cfg=smpi/lat-factor:0:2
takes 1000 overlap 2 1 "$waiting"
takes 1000 ibarrier 4 1
takes 1000 probed_seldom 2 1 --cfg=smpi/iprobe:0

node progress=core
arrive 130 "$waiting"
takes 1000 overlap 2 1
takes 1120 overlap 2 1 "$waiting"
takes 1000 tested 2 1 "$waiting"
takes 130 spin 2 1 "$waiting"
takes 1120 forgotten 2 1 "$waiting"
# A probe sees only what an earlier call has taken in. The barrier's message shares the link.
takes 2000 probed_seldom 2 1 --cfg=smpi/iprobe:0
takes 1113.2 met_and_probed 2 1 --cfg=smpi/iprobe:0
takes 210 probed 2 1
# The second of its two rounds starts in the wait.
takes 1011.6 ibarrier 4 1

# reaches WHEN: both a put and a get.
reaches() {
    for call in put get; do
        gives 0 smpirun -platform zone.xml -np 2 -ppn 1 --cfg=smpi/simulate-computation:no \
            ./exchanges $call
        shows "$1"
    done
}
reaches 'at once'

# A test answers the handshake, but the bytes then take their 100 us in the wait.
node progress=software
arrive 130 "$waiting"
takes 1000 overlap 2 1
takes 1120 overlap 2 1 "$waiting"
takes 1100 tested 2 1 "$waiting"
takes 130 spin 2 1 "$waiting"
takes 1011.6 ibarrier 4 1
reaches 'after the sleep'

# Within a node no card helps, and a test that finds a message stays to copy it.
node progress=card latency=1us copy-bandwidth=10MBps
takes 1099.4 overlap 2 2 "$waiting"
takes 1099.4 tested 2 2 "$waiting"
takes 1099.4 tested_seldom 2 2 "$waiting"

# The analysis blames the receiver, and a replay waits as long.
node progress=core
takes 1120 overlap 2 1 "$waiting" -trace-ti -trace-file trace
gives 0 smpirun -platform zone.xml -ppn 1 "$waiting" -replay trace
near "$(predicted)" 1120 0.05 "the replay"
takes 1120 overlap 2 1 "$waiting" -report report.json -trace
python3 - <<'END' || fail "the wait is not the receiver's fault"
import json
import sys
sys.exit(abs(json.load(open("report.json"))["ideal_network_seconds"] - 1e-3) > 1e-7)
END
takes 1120 overlap 2 1 "$waiting" -analyze
says '[Ll]ate receiver'
