<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <!-- Nodes of ARCHER2: 2 x EPYC 7742, two Slingshot cards of 100 Gb/s, Cray MPICH 8.1.
       Fitted by orrery calibrate to EPCC's timings of one and two nodes: collectives from
       ARCHER2-HPC/performance_ofi-ucx (CC0), and ping-pongs from hpc-uk/archer-benchmarks.
       Checked on up to 128 nodes. The fit took each socket for one region with one cache, where
       the real node has 8 regions and 32 caches, so the figures are averages over a socket.
       The speed is nominal: computation takes as long as on the machine that simulates. -->
  <config>
    <prop id="smpi/coll-selector" value="mpich"/>
    <!-- The node's own properties take the place of these four. -->
    <prop id="smpi/lat-factor" value="0:1"/>
    <prop id="smpi/bw-factor" value="0:1"/>
    <prop id="network/TCP-gamma" value="0"/>
    <prop id="network/crosstraffic" value="no"/>
    <prop id="smpi/async-small-thresh" value="16384"/>
    <prop id="smpi/send-is-detached-thresh" value="16384"/>
    <prop id="smpi/os" value="-1:8.071e-08:0;0:8.071e-08:1.234e-10;16383:8.071e-08:0"/>
    <prop id="smpi/ois" value="-1:8.071e-08:0;0:8.071e-08:1.234e-10;16383:8.071e-08:0"/>
    <prop id="smpi/or" value="-1:4.931e-08:0;0:4.931e-08:0"/>
    <prop id="smpi/test" value="1e-07"/> <!-- assumed -->
    <prop id="smpi/iprobe" value="1e-07"/> <!-- assumed -->
    <prop id="smpi/host-speed" value="10Gf"/>
  </config>
  <zone id="world" routing="Full">
    <prop id="description" value="1,024 hosts of 128 cores, with two Slingshot cards. Calibrated"/>
    <!-- One switch that never limits is assumed. A route has two cables. The loopback
         serves only where the node's properties are ignored. -->
    <cluster id="cluster" prefix="node" suffix="" radical="1000-2023" speed="10Gf" core="128"
             bw="26.34GBps" lat="1.283us" loopback_bw="37.93GBps" loopback_lat="0.5156us">
      <prop id="node/sockets" value="2"/>
      <prop id="node/numa-regions" value="2"/>
      <prop id="node/caches" value="2"/>
      <prop id="node/cache-size" value="144399188B"/>
      <prop id="node/latency" value="0.5156us,0.5156us,0.5156us,0.5156us"/>
      <prop id="node/copy-bandwidth" value="37.93GBps,37.93GBps,37.93GBps,5.119GBps"/>
      <prop id="node/memory-bandwidth" value="134.9GBps"/>
      <prop id="node/core-memory-bandwidth" value="9.921GBps"/>
      <prop id="node/socket-bandwidth" value="42.4GBps"/>
      <prop id="node/socket-eager-bandwidth" value="3.677GBps"/>
      <prop id="node/eager-limit" value="4096"/>
      <prop id="node/local-copy-bandwidth" value="8.319GBps"/>
      <prop id="node/reduce-bandwidth" value="18.82GBps"/>
      <prop id="node/cards" value="2"/>
      <prop id="node/card-bandwidth" value="11.76GBps"/>
      <prop id="node/card-gap" value="0.03us"/> <!-- assumed -->
      <prop id="node/fill-time" value="3.044us"/>
      <prop id="node/half-fill-size" value="4291B"/>
      <prop id="node/progress" value="core"/> <!-- assumed -->
    </cluster>
  </zone>
</platform>
