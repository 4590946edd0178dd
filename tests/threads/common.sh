# shellcheck shell=sh
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/../ranks/common.sh"

# The leak checker does not know the stacks of threads that are left at the end.
export LSAN_OPTIONS=detect_leaks=0
printf 'host%d\n' 0 1 2 3 >hosts

# on CORES STATUS RANKS ARGUMENT...: each rank has a host, and a message takes 1 s for each MB.
on() {
    sed "s/@CORES@/$1/" "$here/hosts.xml" >hosts.xml
    wanted=$2
    ranks=$3
    shift 3
    gives "$wanted" "$ORRERY_PREFIX/bin/smpirun" -np "$ranks" -platform hosts.xml -hostfile hosts \
        -map-by node --cfg=smpi/bw-factor:0:1 --cfg=network/crosstraffic:0 "$@"
}

# The same, with only declared work.
declared_on() {
    cores=$1
    wanted=$2
    ranks=$3
    shift 3
    on "$cores" "$wanted" "$ranks" --cfg=smpi/simulate-computation:no "$@"
}
