<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <!-- For planted.c: two racks of 10 Gb/s Ethernet, and an uplink that came up at 1 Gb/s. -->
  <config>
    <prop id="network/model" value="CM02"/>
    <prop id="smpi/coll-selector" value="mpich"/>
    <prop id="smpi/simulate-computation" value="no"/>
  </config>
  <zone id="room" routing="Full">
    <cluster id="rack-a" prefix="a" suffix="" radical="0-7" speed="10Gf" bw="10Gbps" lat="5us"
             router_id="switch-a"/>
    <cluster id="rack-b" prefix="b" suffix="" radical="0-7" speed="10Gf" bw="10Gbps" lat="5us"
             router_id="switch-b"/>
    <link id="uplink" bandwidth="1Gbps" latency="5us"/>
    <zoneRoute src="rack-a" dst="rack-b" gw_src="switch-a" gw_dst="switch-b">
      <link_ctn id="uplink"/>
    </zoneRoute>
  </zone>
</platform>
