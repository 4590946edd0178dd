#!/bin/sh
# The analysis gives computation by function, and finds the step, in a program built as usual.
# shellcheck source=tests/steps/common.sh
. "$(dirname "$0")/common.sh"
needs jq
needs_built_with Zydis

# A sanitizer's checks would change the loops that the test is about.
smpicc -g -O2 -c "$here/nested.c"
# shellcheck disable=SC2086 # a list of flags
smpicc $sanitizers -o nested nested.o
gives 0 smpirun -np 2 -analyze -report run.json ./nested whole
says '^ +[0-9.]+% .* heavy$'
says "Likely step: the function whole_step.* 60 times"
says "-steps 'whole_step:60'"
# shellcheck disable=SC2016 # jq's variable
holds run.json '.computation.samples > 10' \
    '.computation.functions | INDEX(.name) as $f | $f.heavy.share > ($f.light.share // 0)' \
    '.computation.functions[] | select(.name == "heavy") | .within == "whole_step" and (.calls_mpi | not)' \
    '.computation.functions[] | select(.name == "spin") | .inlined and .own_seconds > 0' \
    '.computation.functions[] | select(.name == "whole_step") | .calls_mpi and .share > 0.8' \
    '.likely_step == {name: "whole_step", is_function: true, calls: 60}'

gives 0 smpirun -np 1 -report run.json ./nested many
holds run.json '.likely_step == {name: "heavy", is_function: true, calls: 60}'

gives 0 smpirun -np 2 -report run.json ./nested tail
holds run.json '.likely_step == {name: "smooth", is_function: true, calls: 120}'

gives 0 smpirun -np 2 -report run.json ./nested passing
holds run.json '.likely_step | .calls == 600 and (.is_function | not)'

gives 0 smpirun -np 2 -report run.json ./nested callbacks
holds run.json '.likely_step == {name: "whole_step", is_function: true, calls: 60}'

for workers in 1 2; do
    gives 0 smpirun -np 2 -report run.json --cfg=contexts/nthreads:$workers ./nested wild
    holds run.json '.computation.functions[] | select(.name == "misdescribed") | .within == "main"'
done

gives 0 smpirun -np 2 -analyze --cfg=smpi/simulate-computation:no ./nested bare
says "Likely step: the MPI call at nested.c:$(line_of nested.c bare).* 60 times"
! grep -q 'by function' err || fail "computation that is not measured is listed"

gives 0 smpirun -np 2 -report run.json ./nested none
holds run.json '.likely_step == null'

# With no lines, a call is known by its address.
strip nested
gives 0 smpirun -np 2 -report run.json ./nested bare
place=$(jq -r .likely_step.name run.json)
gives 0 smpirun -np 2 --cfg=smpi/simulate-computation:no -steps "$place:60" ./nested bare
says 'cut short after .* begun by nested\+0x'
