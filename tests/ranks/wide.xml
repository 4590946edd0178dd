<?xml version="1.0"?>
<platform version="4.1">
  <zone id="world" routing="Full">
    <cluster id="hosts" prefix="host" suffix="" radical="0-0" core="200" speed="1Gf" bw="10GBps"
             lat="1us"/>
  </zone>
</platform>
