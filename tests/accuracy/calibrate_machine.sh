#!/bin/sh
# orrery calibrate finds the figures of a known machine, which a simulation stands in for.
# shellcheck source=tests/accuracy/common.sh
. "$(dirname "$0")/common.sh"

build ping_pong
cp "$here/known.xml" 'known machine.xml'
launcher="smpirun -platform 'known machine.xml' --map-by core"
quickly='--mpicc smpicc --largest 65536 --rounds 1'

# near KEY VALUE: the setting's first number after any size is within 2% of that.
near() {
    sed -n "s|.*id=\"$1\" value=\"\(-1:\)\{0,1\}\([^:\"]*\).*|0,\2|p" found.xml >setting
    echo "0,$2" >expected
    agree 0.02 expected setting
}

# shellcheck disable=SC2086 # a list of options
gives 0 orrery calibrate $quickly --launcher "$launcher" -n 3 --save saved --host-speed 2Gf \
    -o found.xml
shows '^Messages within a node: 7.0. µs if empty, 2 GB/s if large'
shows '^Messages between nodes: 25.3 µs if empty, 100 MB/s if large'
shows '^Sends wait for their receiver from 3000 bytes'
shows '^Hosts: 64. Cores in each: 2'
near smpi/async-small-thresh 3000
near smpi/os 2e-6
near smpi/ois 1e-6
near smpi/or 3e-6
near smpi/test 4e-6
near smpi/iprobe 7e-6
near smpi/wtime 1e-6
is_xml found.svg
shows 'measured +A handshake is answered by +card'

# behaves_alike PLATFORM RANKS BYTES...
behaves_alike() {
    found=$1
    shift
    round_trips 'known machine.xml' "$@" >expected
    round_trips "$found" "$@" >simulated
    agree 0.01 expected simulated
}

behaves_alike found.xml 3 0 1 700 2999 3000 50000 4000000
# A copy has one bandwidth for all sizes, and the known loopback has two.
behaves_alike found.xml 2 0 1 3000 50000 4000000

# The first version of the timings shows nothing of a node's inside.
gives 0 orrery calibrate --from "$here/timings_version_1.txt" --host-speed 2Gf -o old.xml
grep -q node/ old.xml && fail "the old timings gave a node's properties"
for ranks in 2 3; do
    behaves_alike old.xml $ranks 0 1 700 2999 3000 50000 4000000
done
grep 'between round-trip' saved | cut -d ' ' -f 3 | sort -nc 2>/dev/null &&
    fail "the sizes came in order"

# Fitting apart gives the same platform, whatever a launcher or an editor added.
{ echo 'Job 7 starts' && sed 's/$/\r/; 5a UCX WARN' saved; } >copied
gives 0 orrery calibrate --from copied --host-speed 2Gf -o again.xml
says 'copied:7: skipping'
cmp found.xml again.xml
sed '$d' saved >short
refuses "short:[0-9]*: .* before their line 'end'" orrery calibrate --from short -o again.xml
sed '1s/2/3/' saved >newer
refuses 'newer:1: .*only versions 1 to 2' orrery calibrate --from newer -o again.xml

# A host has the speed of the slowest busy core, at quiet times. With the same processor here, the
# simulating machine has that of a core alone.
{
    grep -v '^speed\|^memory\|^copy\|^between\|^end' "$here/timings_version_1.txt"
    sed -n '/^processor/{p;q}' saved
    printf 'speed %s\n' '4e9 3e9' '4e9 3e9' '4e9 1e9' '1e9 1e9' '4e9 6e9'
    printf 'memory 8e9 2e9\ncopy 500 1e-3\ncopy 1500 4e-3\nend\n'
} >one_node
gives 0 orrery calibrate --from one_node -o one.xml
shows '^Speed of a core: 3 Gflop/s'
shows 'arithmetic takes 1.33 times'
shows 'memory 4.00 times'
# Only some processors give their name.
! grep -q '^model name' /proc/cpuinfo || shows 'against 4 Gflop/s'
shows '^Hosts: 1. Cores in each: 2'
# A block of 1,000 bytes is halfway between the two that were timed.
build own_block
gives 0 smpirun -np 2 -platform one.xml "$unmeasured" --cfg=network/model:ideal \
    --cfg=smpi/os:0,smpi/ois:0,smpi/or:0 ./own_block alltoall
says 'predicted time 0\.00250* s'
round_trips 'known machine.xml' 2 0 5000 >expected
round_trips one.xml 2 0 5000 >simulated
agree 0.01 expected simulated
refuses 'cannot have 8 hosts' orrery calibrate --from one_node --hosts 8 -o again.xml

refuses 'false failed' orrery calibrate --mpicc false -o again.xml
refuses 'false failed' orrery calibrate --mpicc true --launcher false -o again.xml
refuses 'true did not pass on' orrery calibrate --mpicc true --launcher true -o again.xml
# shellcheck disable=SC2086
refuses 'two ranks or more' orrery calibrate $quickly --launcher "$launcher -np 1" -o again.xml
refuses 'no shell' orrery calibrate --launcher 'mpiexec | tee' -o again.xml
cmp found.xml again.xml
[ -z "$(find . -name 'orrery-benchmark*')" ] || fail "the benchmark was left behind"
gives 0 orrery calibrate --source
shows MPI_Comm_split_type
