<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- Each kind of link and three kinds of cluster, joined so that far routes are bound by TCP. -->
<platform version="4.1">
  <zone id="world" routing="Full">
    <cluster id="flat" prefix="h" suffix="" radical="0-7" speed="1Gf" core="4" bw="200MBps"
             lat="10us" bb_bw="500MBps" bb_lat="2us" limiter_link="300MBps" loopback_bw="4GBps"
             loopback_lat="300ns" router_id="door"/>
    <cluster id="tree" prefix="h" suffix="" radical="8-15" speed="1Gf" core="4" bw="1GBps" lat="2us"
             topology="FAT_TREE" topo_parameters="2;4,2;1,2;1,1" loopback_bw="4GBps"
             loopback_lat="300ns"/>
    <cluster id="torus" prefix="h" suffix="" radical="16-27" speed="1Gf" core="4" bw="600MBps"
             lat="1us" topology="TORUS" topo_parameters="4,3" sharing_policy="SHARED"
             loopback_bw="4GBps" loopback_lat="300ns"/>
    <link id="near" bandwidth="400MBps" latency="40us"/>
    <link id="far" bandwidth="2GBps" latency="20ms"/>
    <zoneRoute src="flat" dst="tree" gw_src="door" gw_dst="h8"><link_ctn id="near"/></zoneRoute>
    <zoneRoute src="tree" dst="torus" gw_src="h9" gw_dst="h16"><link_ctn id="near"/></zoneRoute>
    <zoneRoute src="flat" dst="torus" gw_src="door" gw_dst="h17"><link_ctn id="far"/></zoneRoute>
  </zone>
</platform>
