#!/bin/sh
# orrery sensitivity finds the savings that were worked out by hand, and ranks them.
# shellcheck disable=SC2086 # $LATE is a list of options
# shellcheck source=tests/traces/common.sh
. "$(dirname "$0")/common.sh"
needs jq

mkdir temporary
export TMPDIR="$PWD/temporary"

is_empty() {
    [ -z "$(ls "$1")" ]
}

# takes KIND_OR_SUBJECT SECONDS
takes() {
    holds ranking.json ".changes[] | select(.kind == \"$1\" or .subject == \"$1\")
        | .seconds | near($2)"
}

build late
gives 0 orrery sensitivity -o ranking.json -- smpirun $LATE ./late
shows '^The run takes 2\.6001 s'
shows '^  1\. twice the CPU speed saves 48\.1%'
shows '^  2\. halving late\.c:20 to late\.c:24 saves 38\.5%'
shows 'halving late\.c:20 to late\.c:27 saves nothing'
holds ranking.json '.format == "orrery-sensitivity" and .version == 1 and .ranks == 2'
takes speed 1.3501
takes bandwidth 2.5501
takes latency 2.60005
takes 'late.c:27 to late.c:30' 2.3501

# Past a half, the other rank is the late one. The command's own scales stay in force.
gives 0 orrery sensitivity --factor 4 -j 1 -o ranking.json -- \
    smpirun $LATE --cfg=orrery/bandwidth-scale:0.5 ./late
shows '4 times the bandwidth saves'
takes bandwidth 2.5501
takes 'late.c:20 to late.c:24' 1.7001

printf '#!/bin/sh\nexec smpirun %s ./late\n' "$LATE" >job
chmod +x job
gives 0 orrery sensitivity --regions 0 --links 0 -o ranking.json -- ./job
holds ranking.json '[.changes[].kind] == ["speed", "bandwidth", "latency"]'

# Rank 5 solves for 300 ms, and the uplink takes 160 ms and a little more. Halving each saves half.
build_planted
gives 0 orrery sensitivity -o ranking.json -- smpirun -np 16 -platform planted.xml ./planted
shows '^  2\. halving planted\.c.* saves 30\.[0-9]%.*; rank 5 spends 2\.7 times the average'
shows '^  [34]\. making the link uplink twice as fast saves 17\.[0-9]%'
saved=$(jq '.changes[] | select(.subject == "uplink") | .seconds' ranking.json)
sed 's/"1Gbps" latency="5us"/"2Gbps" latency="2.5us"/' planted.xml >faster.xml
gives 0 smpirun -np 16 -platform faster.xml ./planted
near "$saved" "$(predicted)" 1e-6 'the replay with a faster link'

# A change that cannot be made is reported, and the others stand.
echo '0 125e6' >steady.txt
sed 's/id="uplink" bandwidth/id="uplink" bandwidth_file="steady.txt" bandwidth/' planted.xml >profile.xml
gives 1 orrery sensitivity -- smpirun -np 16 -platform profile.xml ./planted
shows 'uplink twice as fast could not be replayed'
shows 'twice the bandwidth saves'

refuses 'leave out -report' orrery sensitivity -- smpirun $LATE -report late.json ./late
refuses 'failed with status' orrery sensitivity -- smpirun $LATE ./absent
refuses 'above 1' orrery sensitivity --factor 0.5 -- smpirun $LATE ./late
refuses 'give a command' orrery sensitivity
refuses 'plain.xml' orrery sensitivity -o plain.xml -- smpirun $LATE ./late

# After a failure, the folder goes a moment after the command.
await is_empty temporary
