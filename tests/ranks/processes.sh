#!/bin/sh
# Each rank behaves as a process of its own.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/common.sh"

"$ORRERY_PREFIX/bin/smpicc" -shared -fPIC -o libprivate.so "$here/private_library.c"
build process_state -Wl,-rpath,"$scratch"
for scenario in environment directories library_state identity opened_library; do
    run 0 4 ./process_state $scenario
done
run_unmeasured 0 1500 --cfg=contexts/stack-size:128 ./process_state thread_keys

echo 1 2 >numbers
rm -r rank2
run_unmeasured 0 3 ./process_state redirections
prints "first 0" "second 0" "second 1" "second 2"
[ "$(cat rank1)" = "first 1" ] || fail "the redirected line is lost"

run_unmeasured 0 3 -prepend-rank ./process_state lines_in_pieces
prints "[0] rank 0" "[1] rank 1" "[2] rank 2"

build waiting
for scenario in dispositions signal_between_ranks signal_in_sleep alarms alarm_among_readings \
    posix_timers timeouts; do
    run_unmeasured 0 3 ./waiting $scenario
done
run_unmeasured 142 2 ./waiting watchdog
says "rank 1 was killed by signal 14"

build threaded -fopenmp
for scenario in per_rank_teams mpi_inside_region background_thread; do
    run 0 3 ./threaded $scenario
done
run 0 2 ./threaded mpi_from_other_thread
run 0 1 ./threaded spread_over_cores
printf 'node1000\n' >one_host
run 0 2 -platform fat-tree -hostfile one_host ./threaded spread_over_cores
run_unmeasured 0 3 --cfg=contexts/factory:ucontext ./waiting dispositions
