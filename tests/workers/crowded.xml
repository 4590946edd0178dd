<?xml version="1.0"?>
<platform version="4.1">
  <zone id="world" routing="Full">
    <host id="only" speed="1Gf" core="2"/>
  </zone>
</platform>
