# shellcheck shell=sh
# Sourced by the tests of the node model. Between two hosts, 984 bytes are 1000 on the wire, and take
# 100 us after a latency of 10 us.
# shellcheck source=tests/networks/common.sh
. "$(dirname "$0")/../networks/common.sh"
build exchanges

cores=8
# shellcheck disable=SC2034 # for the tests
waiting=--cfg=smpi/send-is-detached-thresh:500

# node NAME=VALUE...: makes zone.xml, whose hosts n0 to n3 have these node/ properties.
node() {
    {
        echo "<cluster id='c' prefix='n' suffix='' radical='0-3' speed='1Gf' core='$cores'"
        echo "         bw='10MBps' lat='5us'>"
        for property in "$@"; do
            echo "<prop id='node/${property%%=*}' value='${property#*=}'/>"
        done
        echo "</cluster>"
    } | zone Full
}

# arrive DATES OPTION...
arrive() {
    dates=$1
    shift
    arrive_at "$dates" -platform zone.xml "$@"
}

# predicted: the microseconds of the latest run.
predicted() {
    awk '/^orrery: predicted time/ { print 1e6 * $4 }' err
}

# near VALUE WANTED TOLERANCE TITLE
near() {
    awk -v found="$1" -v wanted="$2" -v most="$3" \
        'BEGIN { exit !(found != "" && (found - wanted) ^ 2 <= most ^ 2) }' || fail "$4: $1, and not $2"
}

# takes MICROSECONDS EXCHANGE RANKS RANKS_PER_HOST OPTION...
takes() {
    microseconds=$1
    exchange=$2
    placing="-np $3 -ppn $4"
    shift 4
    # shellcheck disable=SC2086 # a list of options
    gives 0 smpirun -platform zone.xml $placing --cfg=smpi/simulate-computation:no,smpi/test:0 "$@" \
        ./exchanges "$exchange"
    near "$(predicted)" "$microseconds" 0.05 "$exchange $placing $*"
}
