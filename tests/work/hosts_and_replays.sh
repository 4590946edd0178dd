#!/bin/sh
# Work inside MPI follows its host's speed, and a replay takes as long as its run.
# shellcheck source=tests/commands/common.sh
. "$(dirname "$0")/../commands/common.sh"
build chores

cat >hosts.xml <<'END'
<platform version="4.1">
  <config>
    <prop id="orrery/copy-bandwidth" value="1GBps"/>
    <prop id="orrery/piece-time" value="10ns"/>
  </config>
  <cluster id="c" prefix="n" suffix="" radical="0-6" speed="1Gf" bw="10GBps" lat="1us">
    <prop id="unused" value="0:0:2e-9"/>
  </cluster>
</platform>
END
sed 's|unused|orrery/copy|' hosts.xml >table.xml
unmeasured=--cfg=smpi/simulate-computation:no

# time_of ARGUMENT...: in microseconds.
time_of() {
    gives 0 smpirun "$@"
    awk '/^orrery: predicted time/ { print 1e6 * $4 }' err
}

# holds CONDITION TITLE: awk's, about $time.
holds() {
    awk -v time="$time" "BEGIN { exit !(time != \"\" && ($1)) }" || fail "$2: $time us, and not $1"
}

# relay_takes MICROSECONDS PLATFORM OPTION...: four packings follow one another.
relay_takes() {
    wanted=$1
    shift
    time=$(time_of -np 2 -platform "$@" "$unmeasured" --cfg=network/model:ideal ./chores relay)
    holds "(time - $wanted) ^ 2 < 1e-4" "$*"
}

relay_takes '4 * (10 + 72)' hosts.xml
relay_takes '2 * (10 + 72)' hosts.xml --cfg=orrery/speed-scale:2
relay_takes '8 * (10 + 72)' hosts.xml --cfg=smpi/host-speed:2Gf
relay_takes '4 * (10 + 144)' table.xml
relay_takes 0 hosts.xml --cfg=orrery/inner-work:no

# replays RANKS OPTION CHORE
replays() {
    run=$(time_of -np "$1" -platform hosts.xml "$2" -trace-ti -trace-file trace ./chores "$3")
    time=$(time_of -platform hosts.xml "$2" -replay trace)
    holds "(time / $run - 1) ^ 2 < 1e-6" "the replay of $*"
}

for ranks in 2 7; do
    replays "$ranks" "$unmeasured" relay
    replays "$ranks" "$unmeasured" collectives
done

# No machine makes the operator's ten million turns in a millisecond.
time=$(time_of -np 2 -platform hosts.xml "$unmeasured" ./chores operator)
holds 'time < 100' 'an operator that is not measured'
run=$(time_of -np 2 -platform hosts.xml -trace-ti -trace-file trace ./chores operator)
time=$(time_of -platform hosts.xml -replay trace)
holds "time > 1000 && (time / $run - 1) ^ 2 < 1e-4" 'the replay of a measured operator'
