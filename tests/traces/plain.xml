<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="plain" prefix="n" suffix="" radical="0-15" speed="1Gf" bw="100MBps" lat="50us"/>
</platform>
