#!/bin/sh
# A host's orrery/copy is charged once for the block that a rank gives itself in a collective.
# shellcheck source=tests/accuracy/common.sh
. "$(dirname "$0")/common.sh"

build own_block
cat >copying.xml <<'END'
<platform version="4.1">
  <config><prop id="network/model" value="ideal"/></config>
  <cluster id="c" prefix="n" suffix="" radical="0-1" speed="1Gf" bw="1GBps" lat="0s">
    <prop id="orrery/copy" value="0:1:0.001"/>
  </cluster>
</platform>
END

# takes CALL SECONDS: in a run and in its replay. Nothing else costs any time.
takes() {
    gives 0 smpirun -np 2 -platform copying.xml "$unmeasured" "$work" -trace-ti \
        -trace-file "$1.txt" ./own_block "$1"
    says "predicted time $2\\.*0* s"
    gives 0 smpirun -platform copying.xml "$unmeasured" "$work" -replay "$1.txt"
    says "predicted time $2\\.*0* s"
}

for work in --cfg=orrery/inner-work:yes --cfg=orrery/inner-work:no; do
    takes alltoall 2
    takes alltoallv 1.5
    takes persistent 4
    takes gather 2
    takes scatter 2
    takes in_place 0
    takes bcast 0
done
takes allreduce 0
# The operand is copied too, and then each rank folds half of it.
work=--cfg=orrery/reduce-bandwidth:1000Bps
takes allreduce 2.5

sed 's/0:1:0.001/soon/' copying.xml >wrong.xml
refuses 'wrong.xml:4: .*orrery/copy' smpirun -np 2 -platform wrong.xml ./own_block alltoall
