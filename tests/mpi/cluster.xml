<?xml version="1.0"?>
<!-- Round numbers, for times worked by hand: two hosts are 100 us and 100 MB/s apart. -->
<platform version="4.1">
  <cluster id="c" prefix="n" suffix="" radical="100-399" speed="1Gf" core="4" bw="100MBps"
           lat="50us" loopback_bw="10GBps" loopback_lat="1us"/>
</platform>
