#!/bin/sh
# orrery sweep: the axes, the tables and the plots, failed runs, and what is refused.
# shellcheck source=tests/sweep/common.sh
. "$(dirname "$0")/common.sh"

# 12 shared seconds and one more take 13, 7, 4 and 3 on 1, 2, 4 and 6 ranks. The axis beats -np.
gives 0 orrery sweep -o ranks --np 2..6,1 --param work=12,24 -- smpirun -np 3 $exact ./job '{run}' '{work}'
shows '^ +7[.0-9]* s  ranks=2, work=12$'
column_is ranks/results.csv ranks 1 2 4 6 1 2 4 6
column_is ranks/results.csv predicted_seconds 13 7 4 3 25 13 7 5
column_is ranks/summary.csv speedup 1 1.857 3.25 4.333 1 1.923 3.571 5
column_is ranks/summary.csv efficiency 1 0.929 0.812 0.722 1 0.962 0.893 0.833
is_xml ranks/scaling.svg
grep -q '>work=24<' ranks/scaling.svg || fail "the plot lacks a curve"

# A barrier of two ranks takes two messages or one, and each crosses two links.
orrery platform new --latency 1s -o 'slow one.xml'
orrery platform new --latency 3s -o 'slower,one.xml'
gives 0 orrery sweep -o machines --platform 'slow one.xml,slower\,one.xml' \
    --cfg smpi/coll-selector:default,ompi -- \
    smpirun -np 2 -map-by node $exact --cfg=network/model:CM02 ./job 0 0
column_is machines/results.csv ranks 2 2 2 2
column_is machines/results.csv platform 'slow one.xml' slower,one.xml 'slow one.xml' slower,one.xml
column_is machines/results.csv predicted_seconds 5 13 3 7

# Each repeat is the run that its seed gives, and the interval is Student's.
noisy="-platform=machine.xml -map-by=node $exact --cfg=orrery/network-noise:0.2 ./job 0 8"
cp 'slow one.xml' machine.xml
# shellcheck disable=SC2086 # a list of words
gives 0 orrery sweep -o noise --np 2,4 --repeats 3 --seed 40 -- smpirun $noisy
column_is noise/results.csv seed 40 40 41 41 42 42
# shellcheck disable=SC2086 # a list of words
smpirun -np 4 --cfg=orrery/seed:41 $noisy >out 2>err
python3 - "$(sed -n 's/.*predicted time \([^ ]*\) s.*/\1/p' err)" <<'END' || fail "the statistics"
import csv, math, statistics, sys
times = [float(run["predicted_seconds"]) for run in csv.DictReader(open("noise/results.csv"))][1::2]
point = list(csv.DictReader(open("noise/summary.csv")))[1]
assert len(set(times)) == 3 and math.isclose(times[1], float(sys.argv[1]), rel_tol=1e-7)
high = statistics.mean(times) + 4.302653 * statistics.stdev(times) / math.sqrt(3)
assert math.isclose(float(point["mean_seconds_high"]), high, rel_tol=1e-6)
assert float(point["speedup_low"]) < float(point["speedup"]) < float(point["speedup_high"])
END
[ "$(grep -c 'm-4 0h8' noise/scaling.svg)" = 4 ] || fail "the plots lack their error bars"

# Text reaches the program as it is, and stays text in the tables and the plot.
# shellcheck disable=SC2016 # not to be expanded
awkward='a "b" $(touch x) <g>&{run}'
echo 'from a file' >input
gives 0 orrery sweep -o text --input input --param "text==1+1,-5,@x\\,y,$awkward" -- ./job 0 0 '{text}'
column_is text/results.csv text "'=1+1" -5 "'@x,y" "$awkward"
cp text/runs/3.out out
prints "$awkward" 'from a file'
is_xml text/scaling.svg

rm started ended
touch fail.1 fail.2
gives 2 orrery sweep -o failures -np 1..8 -- smpirun $exact ./job '{run}' 8
says '2 of 4 runs failed'
says 'failures/runs/1.err \(ranks=2\): status 7'
column_is failures/results.csv status ok failed failed ok
column_is failures/results.csv predicted_seconds 9 '' '' 2
grep -q 'lacks 2 of its runs' failures/scaling.svg || fail "the plot hides the failures"
rm fail.1 fail.2
gives 2 orrery sweep -o failures
touch hold.1 hold.2
gives 2 orrery sweep -o failures --retry --timeout 0.2s
column_is failures/results.csv error '' 'it ran past --timeout' 'it ran past --timeout' ''
rm hold.1 hold.2
gives 0 orrery sweep -o failures --retry
column_is failures/results.csv predicted_seconds 9 5 3 2
journal_is ended 0 1 1 2 2 3

refuses 'does not use the parameter size' orrery sweep -o new --param size=1,2 -- ./job 0 0
refuses "column 'seed' already" orrery sweep -o new --param seed=1,2 -- ./job 0 '{seed}'
refuses "has '4' twice" orrery sweep -o new --np 1..8,4 -- ./job 0 0
refuses 'empty value' orrery sweep -o new --np 1,,2 -- ./job 0 0
refuses 'smpi/coll-selector' orrery sweep -o new --cfg smpi/col-selector:ompi -- ./job 0 0
refuses 'platform of its own' orrery sweep -o new --platform torus -- smpirun -platform ethernet ./job
refuses 'more than 100000 runs' orrery sweep -o new --np 1..64 --repeats 99999 -- ./job 0 0
refuses 'cannot run ./jbo' orrery sweep -o new --np 1,2 -- ./jbo
refuses 'go with --slurm' orrery sweep -o new --sbatch=--time=1 -- ./job 0 0
[ ! -e new ] || fail "a refused sweep made its folder"
refuses 'holds other files' orrery sweep -o . -- ./job 0 0
echo '{"version": 2}' >ranks/campaign.json
refuses 'not of version 1' orrery sweep -o ranks
echo '{"version": 1,' >text/runs/1.json
refuses 'runs/1.json:2: .*damaged' orrery sweep -o text --collect
