<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <!-- Nodes of CSD3: 2 x Xeon 8276, InfiniBand HDR100, Open MPI 3.1.6 on UCX.
       Fitted by orrery calibrate to StackHPC's timings of two nodes, from stackhpc/hpc-tests
       (Apache-2.0). They have no message within a node, so those figures are assumed.
       The speed is nominal: computation takes as long as on the machine that simulates. -->
  <config>
    <prop id="smpi/coll-selector" value="ompi"/>
    <!-- The node's own properties take the place of these four. -->
    <prop id="smpi/lat-factor" value="0:1"/>
    <prop id="smpi/bw-factor" value="0:1"/>
    <prop id="network/TCP-gamma" value="0"/>
    <prop id="network/crosstraffic" value="no"/>
    <prop id="smpi/async-small-thresh" value="16384"/>
    <prop id="smpi/send-is-detached-thresh" value="16384"/>
    <prop id="smpi/os" value="-1:1.116e-07:0;0:1.116e-07:7.453e-11;16383:1.116e-07:0"/>
    <prop id="smpi/ois" value="-1:1.116e-07:0;0:1.116e-07:7.453e-11;16383:1.116e-07:0"/>
    <prop id="smpi/or" value="-1:1.131e-07:0;0:1.131e-07:0"/>
    <prop id="smpi/test" value="1e-07"/> <!-- assumed -->
    <prop id="smpi/iprobe" value="1e-07"/> <!-- assumed -->
    <prop id="smpi/host-speed" value="10Gf"/>
  </config>
  <zone id="world" routing="Full">
    <prop id="description" value="256 hosts of 56 cores, with InfiniBand HDR100. Calibrated between nodes only"/>
    <!-- One switch that never limits is assumed. A route has two cables. The loopback
         serves only where the node's properties are ignored. -->
    <cluster id="cluster" prefix="node" suffix="" radical="100-355" speed="10Gf" core="56"
             bw="12.21GBps" lat="0.3882us" loopback_bw="12GBps" loopback_lat="0.25us">
      <prop id="node/sockets" value="2"/>
      <prop id="node/numa-regions" value="2"/>
      <prop id="node/caches" value="2"/>
      <prop id="node/cache-size" value="56000000B"/> <!-- assumed -->
      <prop id="node/latency" value="0.25us,0.25us,0.25us,0.5us"/> <!-- assumed -->
      <prop id="node/copy-bandwidth" value="12GBps,12GBps,12GBps,8GBps"/> <!-- assumed -->
      <prop id="node/memory-bandwidth" value="70GBps"/> <!-- assumed -->
      <prop id="node/core-memory-bandwidth" value="6GBps"/> <!-- assumed -->
      <prop id="node/socket-bandwidth" value="24.5GBps"/> <!-- assumed -->
      <prop id="node/socket-eager-bandwidth" value="6.125GBps"/> <!-- assumed -->
      <prop id="node/eager-limit" value="4096"/>
      <prop id="node/local-copy-bandwidth" value="10GBps"/> <!-- assumed -->
      <prop id="node/reduce-bandwidth" value="6GBps"/> <!-- assumed -->
      <prop id="node/cards" value="1"/>
      <prop id="node/card-gap" value="0.01674us"/>
      <prop id="node/fill-time" value="3.877us"/>
      <prop id="node/half-fill-size" value="6825B"/>
      <prop id="node/progress" value="core"/> <!-- assumed -->
    </cluster>
  </zone>
</platform>
