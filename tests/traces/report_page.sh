#!/bin/sh
# The page works offline in a browser: by mouse, keys and touch, wide and narrow, light and dark.
# It keeps names as text, and stays small.
# shellcheck source=tests/traces/common.sh
. "$(dirname "$0")/common.sh"
needs chromium

build plots
build_planted
simulate -np 6 --cfg=network/model:raw -report chain.html ./plots chain
simulate -np 2 -report relay.html ./plots relay
simulate -np 1 -report nothing.html ./plots nothing
gives 1 smpirun -np 2 -platform plain.xml --cfg=smpi/simulate-computation:no -report failed.html \
    ./plots fail deadlock

many=--cfg=smpi/simulate-computation:no,contexts/stack-size:256
gives 0 smpirun -np 1024 $many -report crowd.html ./plots crowd
gives 0 smpirun -np 4100 $many,orrery/speed-scale:0.001 -report large.html ./plots master
[ "$(cat crowd.html large.html | wc -c)" -lt 20000000 ] || fail "the large pages are over 20 MB"

name='\&lt;/script\&gt;\&lt;b\&gt;bold\&lt;!--'
sed "s|\"uplink\"|\"$name\"|" planted.xml >hostile.xml
gives 0 smpirun -np 16 -platform hostile.xml -report hostile.html ./planted 10 '</script><b>bold'
! grep -Eq '(src|href)="[^#"]*//' hostile.html || fail "the page loads something"

gives 0 python3 -B "$here/../traces/report_page.py"
