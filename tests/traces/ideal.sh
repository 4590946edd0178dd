#!/bin/sh
# Over seeded programs that wait in every way, the report's time on an ideal network is that of a run
# on one, and a replay on other hardware takes what the program does.
# shellcheck source=tests/traces/common.sh
. "$(dirname "$0")/common.sh"
needs jq

build tangle
faster=--cfg=orrery/bandwidth-scale:3,orrery/latency-scale:0.5,orrery/speed-scale:2
for seed in 1 2 3 4 5 6; do
    ranks=$((3 + seed % 3))
    simulate -np $ranks --cfg=network/model:ideal ./tangle $seed 40
    ideal=$(predicted)
    simulate -np $ranks -report run.json -trace-ti -trace-file run ./tangle $seed 40
    near "$(jq .ideal_network_seconds run.json)" "$ideal" 0.001 "the ideal network, seed $seed"
    holds run.json '.ideal_network_seconds < 0.9 * .simulated_seconds' \
        '(.critical_path | .computing + .network + .in_call) / .simulated_seconds | near(1)' \
        '.ranks[] | (.computing + .mpi_seconds) / .elapsed | near(1)' \
        '.total.bytes_sent == .total.bytes_received' \
        '.total.bytes_sent == ([.matrix.cells[][2]] | add)'

    simulate -np $ranks $faster ./tangle $seed 40
    expected=$(predicted)
    simulate $faster -replay run
    near "$(predicted)" "$expected" 0.002 "the replay, seed $seed"
done

# These cores carry what they send and receive, which holds the target of a put in its fence too.
unmeasured='-np 4 -platform ethernet --cfg=smpi/simulate-computation:no'
# shellcheck disable=SC2086 # a list of flags
{
    gives 0 smpirun $unmeasured --cfg=network/model:ideal ./tangle 1 20 fence
    ideal=$(predicted)
    # A look at a window counts as being inside MPI.
    gives 0 smpirun $unmeasured ./tangle 1 4 flag
    gives 0 smpirun $unmeasured -report run.json ./tangle 1 20 fence
}
near "$(jq .ideal_network_seconds run.json)" "$ideal" 0.05 "the ideal network, on modelled nodes"

# A line that MPI would refuse is refused with its place.
printf '0 init\n0 win_create 8 0 0 0\n0 put 8 0 4 6\n' >early.txt
refuses 'early.txt:3: MPI_Put: no fence' smpirun -np 1 -replay early.txt
printf '0 init\n0 win_fence 8 0 0 0\n' >unmade.txt
refuses 'unmade.txt:2: there is no window 8' smpirun -np 1 -replay unmade.txt
