#!/bin/sh
# A job that cannot have several workers gets one, and says why.
# shellcheck source=tests/workers/common.sh
. "$(dirname "$0")/common.sh"
needs taskset

build parallel
on 3 0 8 --cfg=orrery/show-workers:yes ./parallel nothing
says '^orrery: 3 workers, 8 copies'
on 3 0 2 --cfg=orrery/show-workers:yes ./parallel nothing
says '^orrery: 2 workers, 2 copies'

processor=$(taskset -cp $$ | sed 's/.*[ ,-]//')
gives 0 taskset -c "$processor" "$ORRERY_PREFIX/bin/smpirun" -np 4 --cfg=orrery/show-workers:yes \
    ./parallel nothing
! grep -q 'worker' err || fail "a job on one core has something to say of workers"

on 2 0 4 --cfg=smpi/simulate-computation:no ./parallel nothing
says 'one worker, because its computation takes no time'
on 2 0 4 --cfg=smpi/privatization:no ./parallel idle
says 'one worker, because its ranks share their globals'
on 2 0 4 ./parallel folds
says 'one worker, because its ranks write to the same folded memory'

build parallel -no-pie
on 2 0 4 ./parallel nothing
says 'one worker, because it is not position-independent'
[ "$(grep -c worker err)" = 1 ] || fail "one line should say it"
