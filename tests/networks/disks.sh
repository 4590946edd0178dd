#!/bin/sh
# Disks of other hosts, and what a disk's properties say. The times are worked by hand.
# shellcheck source=tests/commands/common.sh
. "$(dirname "$0")/../commands/common.sh"
build accesses

mkdir far
printf '/old 1000000\n' >content
cat >site.xml <<END
<platform version="4.1"><zone id="site" routing="Floyd">
  <host id="a" speed="1Gf"><prop id="remote_disk" value="$PWD/far:big:server"/></host>
  <host id="b" speed="1Gf"><prop id="remote_disk" value="$PWD/far:big:server"/></host>
  <host id="c" speed="1Gf">
    <prop id="remote_disk" value="$PWD/far:big:server"/>
    <disk id="own" read_bw="10MBps" write_bw="10MBps"><prop id="mount" value="$PWD"/></disk>
  </host>
  <host id="server" speed="1Gf">
    <disk id="big" read_bw="2MBps" write_bw="1MBps">
      <prop id="size" value="3.5MB"/><prop id="content" value="content"/>
    </disk>
  </host>
  <link id="lan" bandwidth="4MBps" latency="10ms"/>
  <route src="a" dst="server"><link_ctn id="lan"/></route>
  <route src="b" dst="server"><link_ctn id="lan"/></route>
  <route src="c" dst="server"><link_ctn id="lan"/></route>
</zone></platform>
END

# on HOSTS STATUS ACTION...
on() {
    echo "$1" | tr , '\n' >hosts
    ending=$2
    shift 2
    gives "$ending" smpirun -platform site.xml -hostfile hosts \
        --cfg=smpi/simulate-computation:no,network/model:raw ./accesses "$@"
}

# A megabyte takes 0.26 s on the network, and 1 s to write or 0.5 s to read.
on a 0 w:f:1000000 r:f:1000000
prints 1.26 0.76
on server 0 w:f:1000000 r:f:1000000
prints 1.00 0.50

# Two hosts share the link, and then the disk.
on a,b 0 w:f:1000000
prints 2.51 2.51

# The longest mount point wins.
on c 0 "w:$PWD/near:1000000" "w:$PWD/far/f:1000000"
prints 0.10 1.26

# The content leaves room for 2.5 MB.
rm f
on server 0 w:f:2000000 w:f:2000000 w:g:1000000 d:f:0 w:g:1000000
prints 2.00 2.00 full 0.00 1.00

on a 1 "r:$PWD/far/old:10"
says "content:1: a disk's content makes no files"
