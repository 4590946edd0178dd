#!/bin/sh
# orrery measure.
# shellcheck source=tests/accuracy/common.sh
. "$(dirname "$0")/common.sh"

build charges -relinkable
cp "$here/known.xml" known.xml

gives 0 orrery measure -n 4 -- smpirun -np 1 ./charges layout
shows '^Varied: .*link order\.$'
column=0
for varied in environment stack heap code; do
    column=$((column + 1))
    # AddressSanitizer keeps blocks of each size apart, so no gap moves them.
    case $varied$sanitizers in heap*address*) continue ;; esac
    [ "$(cut -d ' ' -f $column layouts | sort -u | wc -l)" -gt 1 ] || fail "the $varied never moved"
done
[ -z "$(find . -name 'charges?*')" ] || fail "a relinked program was left behind"

# measured OPTION...: two seconds of work, with only the noise that is asked for.
measured() {
    gives 0 orrery measure --no-relink "$@" -- smpirun -np 1 "$unmeasured" -platform known.xml \
        ./charges work 2
}

measured -n 3
shows '^Predicted time: 2 s ± 0% \(95% confidence interval 2 to 2 s; 3 runs\)'

# Student's t for 9 degrees of freedom is 2.2622.
measured -n 10 --compute-noise 10% -o noisy.json
holds noisy.json 'd["format"] == "orrery-measure" and d["version"] == 1 and d["ranks"] == 1
    and d["platform"] == "known.xml" and d["command"][-3:] == ["./charges", "work", "2"]
    and len({run["seed"] for run in d["runs"]}) == 10
    and abs(statistics.mean(run["seconds"] for run in d["runs"]) - d["mean"]) < 1e-9
    and 0.1 < (s := statistics.stdev(run["seconds"] for run in d["runs"])) < 0.3
    and abs(d["interval"][1] - d["mean"] - 2.2622 * s / 10 ** 0.5) < 1e-4'
measured -n 10 --compute-noise 0.1 -o -
cmp out noisy.json
measured -n 10 --compute-noise 0.1 --seed 2 -o other.json
! cmp -s other.json noisy.json || fail "two seeds gave one result"

measured --compute-noise 10% --precision 6% -o precise.json
holds precise.json '5 <= len(d["runs"]) < 40 and d["interval"][1] <= 1.06 * d["mean"]'
measured --compute-noise 10% --precision 0.1% -n 5
says 'did not reach a precision of 0.1%'

gives 0 orrery measure -n 3 --no-relink --network-noise 20% -o - -- smpirun -np 4 "$unmeasured" \
    ./charges work 0
holds out 'd["standard_deviation"] > 0.01 * d["mean"]'

cp noisy.json kept.json
refuses 'failed with status 1' orrery measure --no-relink -o kept.json -- smpirun -np 1 ./charges fail
refuses 'gave no prediction' orrery measure -o kept.json -- true
refuses 'give a command' orrery measure -o kept.json
refuses 'from 2 to' orrery measure -n 1 -- true
refuses 'would replace' orrery measure -o known.xml -- smpirun -platform known.xml ./charges work 1
cmp kept.json noisy.json
