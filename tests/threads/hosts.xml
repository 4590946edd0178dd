<?xml version="1.0"?>
<platform version="4.1">
  <zone id="world" routing="Full">
    <cluster id="hosts" prefix="host" suffix="" radical="0-3" core="@CORES@" speed="1Gf" bw="1MBps"
             lat="0"/>
  </zone>
</platform>
