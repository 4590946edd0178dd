#!/bin/sh
# The report on sampling. Blocks are charged seconds by hand, beside which their real time vanishes.
# shellcheck source=tests/accuracy/common.sh
. "$(dirname "$0")/common.sh"

build charges
run_unmeasured 0 1 ./charges sample
says 'sampling at 3 sites'
says " 4 +96 +6(\.0..)? +0\.0% +60\.0%  .*charges.c:$(line_of charges.c steady)\$"
# Samples of 2.8 and 5 have a mean of 3.9, and a standard error of 1.1.
says " 2 +98 +3\.90?.? +28\.2% +39\.0%  .*charges.c:$(line_of charges.c uneven)\$"
says " 1 +99 +0\.1.* +unknown +1\.0%  .*charges.c:$(line_of charges.c minor)\$"
says "warning: .*charges.c:$(line_of charges.c uneven): 38% of the prediction rests on 2 samples"
[ "$(grep -c warning err)" = 1 ] || fail "a steady site or a minor one got a warning"
