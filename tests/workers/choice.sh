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

# Globals that are slow to swap get a copy for each rank.
for bytes in 100000 1000000; do
    echo "char globals[$bytes];" >globals.c
    build parallel globals.c
    on 2 0 20 --cfg=orrery/show-workers:yes ./parallel nothing
    says '^orrery: 2 workers, 20 copies'
done
build parallel
on 2 0 20 --cfg=orrery/show-workers:yes ./parallel nothing
says '^orrery: 2 workers, 16 copies'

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

# Two ranks' 4 MiB do not fit in 6, and nothing repeats.
on 2 0 2 --cfg=orrery/parallel-cache:6MiB ./parallel sweeps_once
says 'most bursts ran one at a time'
on 2 0 2 --cfg=orrery/parallel-cache:24MiB ./parallel sweeps_once
! grep -q 'one at a time' err || fail "bursts that fit the cache took turns"
on 2 0 4 --cfg=orrery/parallel-cache:1B ./parallel uses_several_threads

build parallel -no-pie
on 2 0 4 ./parallel nothing
says 'one worker, because it is not position-independent'
[ "$(grep -c worker err)" = 1 ] || fail "one line should say it"
