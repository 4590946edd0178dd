#!/bin/sh
# orrery sweep --slurm, against a real Slurm whose arrays have at most three tasks.
PATH=$PATH:/usr/sbin
# shellcheck source=tests/sweep/common.sh
. "$(dirname "$0")/common.sh"
needs munged slurmctld slurmd sbatch
# shellcheck source=tests/sweep/slurm_cluster.sh
. "$here/slurm_cluster.sh"

# shellcheck disable=SC2016 # not to be expanded
awkward='it'\''s "50%j" $(touch x)'
sweep() {
    ending=$1
    shift
    gives "$ending" orrery sweep -o "$awkward" --slurm "$@" --np 1..64 -- \
        smpirun $exact ./job '{run}' 64 "$awkward"
}

sweep 1 --sbatch=--partition=none
says 'invalid partition'

# Task 0 does the runs 0, 3 and 6, task 1 does 1 and 4, and task 2 does 2 and 5.
touch hold.3 fail.4
sweep 0 --no-wait --sbatch=--partition=other --sbatch '--comment=two words' -j 3
says '7 of 7 runs to do, in an array of 3'
await has_started 3
await test -e "$awkward/runs/4.json" -a -e "$awkward/runs/5.json"
squeue --noheader --format='%P %k' >out
shows '^other two words$'
sweep 0 --no-wait
says 'still in the queue, so nothing is submitted'

# A run that Slurm ends is unfinished, not failed.
scancel --user="$(id -un)"
await queue_is_empty
gives 3 orrery sweep -o "$awkward" --collect
column_is "$awkward/results.csv" status ok ok ok unfinished failed ok unfinished

rm hold.3
sweep 2 --tasks 1
says '2 of 7 runs to do, in an array of 1'
says 'runs/4.err \(ranks=16\): status 7'
column_is "$awkward/results.csv" predicted_seconds 65 33 17 9 '' 3 2
journal_is started 0 1 2 3 3 4 5 6
journal_is ended 0 1 2 3 4 5 6
cp "$awkward/runs/6.out" out
prints "$awkward"
