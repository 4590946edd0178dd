#!/bin/sh
# The bus model and the ideal network, worked by hand. 1000 bytes hold their links for 100 us.
# shellcheck source=tests/networks/common.sh
. "$(dirname "$0")/common.sh"

cluster=$tests/mpi/cluster.xml

# on_buses DATES SETTINGS
on_buses() {
    arrive_at "$1" -platform "$cluster" --cfg=network/model:bus \
        --cfg="bus/latency:10us bus/bandwidth:10MBps $2"
}

traffic "0 n100 n101 1000" "1 n102 n103 1000" "2 n104 n105 1000"
on_buses "110 111 112" ""
on_buses "110 111 210" bus/buses:2
on_buses "110 210 310" bus/buses:1
on_buses "55 105 155" "bus/buses:1 orrery/bandwidth-scale:2 orrery/latency-scale:0.5"

traffic "0 n100 n101 1000" "1 n100 n102 1000" "2 n100 n103 1000"
on_buses "110 210 310" ""
on_buses "110 111 210" bus/output-links:2
on_buses "110 111 112" bus/output-links:0

traffic "0 n101 n100 1000" "1 n102 n100 1000" "2 n103 n100 0"
on_buses "110 210 210" ""
on_buses "110 111 110" bus/input-links:2

# Links in and out are independent.
traffic "0 n100 n101 1000" "0 n101 n100 1000"
on_buses "110 110" ""

# The second keeps its output link while it waits for an input link, which delays the third.
traffic "0 n100 n101 1000" "1 n102 n101 1000" "2 n102 n103 1000"
on_buses "110 210 310" ""

# Inside a host, messages use neither links nor the network's buses.
inside="bus/buses:1 bus/local-latency:2us bus/local-bandwidth:100MBps"
traffic "0 n100 n101 1000" "20 n100 n100 1000" "21 n100 n100 1000" "21 n101 n101 1000"
on_buses "110 32 33 33" "$inside"
on_buses "110 32 42 33" "$inside bus/local-buses:1"

# Values that are not given are the route's.
traffic "0 n100 n101 1000" "0 n102 n102 1000"
arrive_at "110 1.1" -platform "$cluster" --cfg=network/model:bus
arrive_at "15 1.1" -platform "$cluster" --cfg=network/model:bus --cfg=bus/latency:5us

traffic "0 n100 n101 100000000" "7 n100 n101 0"
arrive_at "0 7" -platform "$cluster" --cfg=network/model:ideal
