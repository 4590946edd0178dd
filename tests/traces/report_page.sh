#!/bin/sh
# The page draws itself offline in a browser, keeps names as text, and stays small.
# shellcheck source=tests/traces/common.sh
. "$(dirname "$0")/common.sh"
needs chromium

# open_page FILE: leaves the page in out, as it stands once its scripts have run.
open_page() {
    gives 0 chromium --headless --no-sandbox --disable-gpu --user-data-dir="$PWD/profile" \
        --host-resolver-rules='MAP * ~NOTFOUND' --dump-dom "file://$PWD/$1"
    shows '<body[^>]* data-state="ready"'
    python3 -c 'import re, sys; print(re.sub(r"(?s)<script.*?</script>", "", sys.stdin.read()))' \
        <out >shown
    mv shown out
}

build_planted
name='\&lt;/script\&gt;\&lt;b\&gt;bold\&lt;!--'
sed "s|\"uplink\"|\"$name\"|" planted.xml >hostile.xml
gives 0 smpirun -np 16 -platform hostile.xml -report page.html ./planted 10 '</script><b>bold'
! grep -Eq '(src|href)="[^#"]*//' page.html || fail "the page loads something"
open_page page.html
shows 'Load imbalance: rank 5'
shows 'Slow link: &lt;/script&gt;&lt;b&gt;bold&lt;!-- holds'
shows 'planted\.c:[0-9]+ to planted\.c:[0-9]+'
shows '<canvas'
! grep -q '<b>bold' out || fail "a name became markup"

gives 0 smpirun -np 4096 --cfg=smpi/simulate-computation:no,smpi/coll-selector:mpich \
    --cfg=smpi/auto-shared-malloc-thresh:65536,contexts/stack-size:256 \
    -report large.html ./planted 2
[ "$(wc -c <large.html)" -lt 20000000 ] || fail "the page of 4096 ranks is over 20 MB"
open_page large.html
shows 'Load imbalance: rank 5'
