#!/bin/sh
# The summary and the report give the times that were worked out by hand.
# shellcheck disable=SC2086 # $LATE is a list of options
# shellcheck source=tests/traces/common.sh
. "$(dirname "$0")/common.sh"
needs jq

build late
gives 0 smpirun $LATE -analyze -report late.json ./late
near "$(predicted)" 2.6001 1e-6 'the prediction'
says '^  rank 0 +2\.1001[0-9]* +2\.0+ +95\.2%'
says '^  rank 1 +2\.6001[0-9]* +1\.50+ +57\.7%'
says '^  total +4\.7002[0-9]* +3\.50+'
says '^  load balance +87\.5%'
says '^  serialisation +80\.0%'
says '^  transfer +96\.2%'
says '^  MPI_Recv +1 +1\.1001[0-9]* +1\.0+ +0 +9999984 +late\.c:27 in main'
says ' plain_link_0_UP$'
holds late.json '.format == "orrery-report" and .version == 1 and .rank_count == 2' \
    '.simulated_seconds | near(2.6001)' \
    '.ideal_network_seconds | near(2.5)' \
    '.efficiency.parallel | near(1.75 / 2.6001)' \
    '.ranks[1].late_sender | near(1)' \
    '.ranks[1].transfer | near(0.1001)' \
    '.call_sites[] | select(.name == "MPI_Send") | .line == 24 and .bytes_sent == 9999984' \
    '.links[] | select(.name == "plain_link_1_DOWN") | .busy_seconds | near(0.1)' \
    '.links[0] | (.bytes_by_bin | add) / .bytes | . > 0.99999 and . <= 1' \
    '.links[0] | .bytes_by_bin[2.05 / .bin_seconds | floor] / .bin_seconds | near(9999984 / 0.1001)' \
    '.links[0] | .bytes_by_bin[2.2 / .bin_seconds | floor] == 0' \
    '.critical_path.computing | near(2.5)' \
    '.critical_path.network | near(0.1001)' \
    '.critical_path.lines[0] | .place == "late.c:20 to late.c:24" and (.seconds | near(2))' \
    '[.critical_path.lines[].place] | index("late.c:20 to late.c:27") == null' \
    'any(.findings[]; .kind == "late_sender")'

# Both planted faults are named, and watching changes no prediction.
build_planted
gives 0 smpirun -np 16 -platform planted.xml ./planted
unwatched=$(predicted)
gives 0 smpirun -np 16 -platform planted.xml -report planted.json -trace ./planted
[ "$(predicted)" = "$unwatched" ] || fail "a report changes the prediction"
holds planted.json '.findings[0] | .kind == "load_imbalance" and (.title | test("rank 5 "))' \
    '.findings[1] | .kind == "slow_link" and (.title | test("uplink"))' \
    '([.critical_path.lines[].seconds] | add) / .simulated_seconds | near(1)'
# Neither is named where it is absent.
sed 's/"1Gbps"/"10Gbps"/' planted.xml >mended.xml
gives 0 smpirun -np 16 -platform mended.xml -report mended.json ./planted 10 even
holds mended.json 'all(.findings[]; .kind != "load_imbalance" and .kind != "slow_link")'

gives 0 smpirun -np 40 -platform planted.xml -analyze ./planted 1
says '^  maximum '
[ "$(grep -c '^  rank ' err)" -lt 40 ] || fail "many ranks are not summarised"

refuses 'html' smpirun $LATE -report late.txt ./late
refuses 'No such file' smpirun $LATE -report absent/late.json ./late

# The work between two turns of a loop is not blamed on the function that communicates.
build steps
simulate -np 2 -report steps.json ./steps
holds steps.json '.findings[] | select(.kind == "hot_spot") | .text |
    test("99.* in the loop around steps.c:")'
