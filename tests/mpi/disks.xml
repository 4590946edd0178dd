<?xml version="1.0"?>
<!-- Two hosts with a disk each, and two that use the shared file system. -->
<platform version="4.1">
  <zone id="z" routing="Full">
    <host id="a" speed="1Gf" core="2"><disk id="d" read_bw="20MBps" write_bw="10MBps"/></host>
    <host id="b" speed="1Gf" core="2"><disk id="d" read_bw="20MBps" write_bw="10MBps"/></host>
    <host id="c" speed="1Gf" core="2"/>
    <host id="d" speed="1Gf" core="2"/>
  </zone>
</platform>
