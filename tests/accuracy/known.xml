<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <!-- Stands in for a real machine, so that calibration has known figures to find. -->
  <config>
    <prop id="smpi/async-small-thresh" value="3000"/>
    <prop id="smpi/send-is-detached-thresh" value="3000"/>
    <prop id="smpi/lat-factor" value="0:1;3015:3"/>
    <prop id="smpi/bw-factor" value="0:0.5;3015:1"/>
    <prop id="network/crosstraffic" value="no"/>
    <prop id="smpi/os" value="-1:2e-6:1e-10"/>
    <prop id="smpi/ois" value="-1:1e-6:0"/>
    <prop id="smpi/or" value="-1:3e-6:0"/>
    <prop id="smpi/test" value="4e-6"/>
    <prop id="smpi/iprobe" value="7e-6"/>
    <prop id="smpi/wtime" value="1e-6"/>
    <prop id="smpi/grow-injected-times" value="no"/>
    <prop id="smpi/simulate-computation" value="no"/>
  </config>
  <zone id="world" routing="Full">
    <cluster id="known" prefix="k" suffix="" radical="0-1" speed="1Gf" core="2"
             bw="100MBps" lat="10us" loopback_bw="2GBps" loopback_lat="2us"/>
  </zone>
</platform>
