#!/bin/sh
# A build with no optional library, and with the portable context switch, is what it claims to be.
# Only .ci/run makes such a build, and names this test.
# shellcheck source=tests/commands/common.sh
. "$(dirname "$0")/common.sh"

[ -z "$ORRERY_TEST_BUILT_WITH" ] || fail "this build has $ORRERY_TEST_BUILT_WITH"
[ ! -e "$ORRERY_PREFIX/bin/smpif90" ] || fail "smpif90 is installed"
gives 0 nm -D --undefined-only "$libraries/libmpi_abi.so.1"
shows ' _longjmp'

build report
gives 0 smpirun -np 3 ./report
prints 'size 3'
refuses 'built without OTF2' smpirun -trace-format otf2 ./report
refuses 'plug-in that is not installed' smpirun --cfg=network/engine:simgrid ./report
