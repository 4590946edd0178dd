#!/bin/sh
# orrery compare.
# shellcheck source=tests/accuracy/common.sh
. "$(dirname "$0")/common.sh"

# result FILE SECONDS...
result() {
    file=$1
    shift
    runs=$(printf '{"seed": 0, "seconds": %s},' "$@")
    printf '{"format": "orrery-measure", "version": 1, "command": ["<a>&"], "runs": [%s]}' \
        "${runs%,}" >"$file"
}

# Means of 12 and 6, and variances of 4 and 1: t = 6 / sqrt(5/3), with 50/17 degrees of freedom.
result slow.json 10 12 14
result fast.json 5 6 7
result near.json 10 13 14
gives 0 orrery compare slow.json fast.json --plot violins.svg -o both.json
shows '^Speed-up of B over A: 2.0000 '
shows 't = 4.648 with 2.9 degrees of freedom'
shows '^The difference is real: B is faster, and takes 50% less time'
is_xml violins.svg
holds both.json 'd["significant"] and d["version"] == 1 and 1 < d["interval"][0] < 2 < d["interval"][1]'
gives 0 orrery compare fast.json slow.json
shows 'B is slower, and takes 100% more time'
{ printf '\357\273\277' && sed 's/, /,\r\n/g' near.json; } >saved.json
gives 0 orrery compare slow.json saved.json
shows '^No real difference'

result one.json 5
refuses 'one.json: .*2 to' orrery compare slow.json one.json
result negative.json 5 -1
refuses 'negative.json: run 2' orrery compare slow.json negative.json
sed 's/"version": 1/"version": 2/' fast.json >newer.json
refuses 'newer.json is not in version 1' orrery compare slow.json newer.json
printf '{\n"format":' >cut.json
refuses 'cut.json:2: ' orrery compare slow.json cut.json
refuses 'would replace' orrery compare slow.json fast.json -o fast.json
refuses 'two results or two commands' orrery compare slow.json

build charges
cat >job <<END
#!/bin/sh
printf %s "\$1" >>order
exec smpirun -np 1 $unmeasured ./charges work "\$1"
END
chmod +x job
gives 0 orrery compare -n 6 --compute-noise 2% './job 3' './job 2' -o runs.json
grep -Eqx '(23|32){6}' order || fail "the runs were not interleaved"
holds runs.json '1.4 < d["speedup"] < 1.6 and d["significant"] and len(d["b"]["runs"]) == 6'
gives 0 orrery compare -n 2 -o same.svg -- ./job 2 -- ./job 2
shows 'each side repeats exactly'
shows '^No real difference'
is_xml same.svg
