#!/bin/sh
# No output takes the part that ran for the whole job, or hides that the whole is extrapolated.
# shellcheck source=tests/steps/common.sh
. "$(dirname "$0")/common.sh"
needs jq

build marching
marker=marching.c:$(line_of marching.c clock):600

march 0 "$marker" even 600 -analyze -report run.json -trace-format perfetto -trace-file trace.json
says 'The job was cut short after 21 of its 600 steps'
holds run.json '.simulated_seconds | near(603)' '.ideal_network_seconds == null' \
    '.findings[0].kind == "cut_short"' '.cut_short.steps_run == 21' \
    '.cut_short.analysed_seconds | . >= 24 and . < 26' '.elapsed.maximum | . >= 24 and . < 26' \
    '.cut_short.interval[] | near(603)'
holds trace.json 'length > 0'
march 0 "$marker" even 5 -report run.json
holds run.json '.cut_short == null' '.simulated_seconds | near(15)'

march 0 "$marker" even 600 --cfg=plugin:host_energy
says 'warning: .*no energy'
! grep -q Joules err || fail "the energy of a part is given"

# shellcheck disable=SC2086 # a list of options
set -- smpirun $EXACT -steps "$marker" ./marching
gives 0 orrery measure -n 2 -o measured.json -- "$@" even 600
shows '603 s.*extrapolated'
holds measured.json .extrapolated '.platform == "plain.xml"'

gives 0 orrery sweep -o study --param how=even,trend -- "$@" '{how}' 600
shows '603 s  how=even \(extrapolated\)'
shows 'how=trend$'
[ "$(awk -F, '{ printf "%s ", $(NF - 1) }' study/results.csv)" = "extrapolated 1 0 " ] ||
    fail "results.csv: $(cat study/results.csv)"

gives 1 orrery sensitivity -- "$@" even 600
says 'Leave -steps out'

printf '#!/bin/sh\n%s\n' "mpirun -np 4 -steps $marker ./marching even 600" >job.sh
gives 0 orrery batch -n 4 -platform plain.xml --cfg=smpi/simulate-computation:no job.sh
says 'step 0: predicted time 603.*extrapolated'
gives 0 orrery measure -n 2 -- orrery batch -n 4 -platform plain.xml \
    --cfg=smpi/simulate-computation:no job.sh
shows '603.*extrapolated'
