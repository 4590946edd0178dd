# shellcheck shell=sh
# Sourced by the tests that time single messages. They list them in the file `traffic`, one to a
# line: the start in microseconds, the source host, the destination host and the bytes.
tests=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=tests/commands/common.sh
. "$tests/commands/common.sh"

# shellcheck disable=SC2086 # a list of flags
smpicc $sanitizers -O1 "$tests/networks/messages.c" -o messages

# traffic MESSAGE...
traffic() {
    printf '%s\n' "$@" >traffic
}

# run_traffic STATUS OPTION...
run_traffic() {
    ending=$1
    shift
    awk '{ print $2; print $3 }' traffic >hosts
    # shellcheck disable=SC2046 # a list of numbers
    gives "$ending" smpirun -hostfile hosts --cfg=smpi/simulate-computation:no --cfg=smpi/wtime:0 \
        "$@" ./messages $(awk '{ print $1, $4 }' traffic)
}

# traffic_fails PATTERN OPTION...
traffic_fails() {
    pattern=$1
    shift
    run_traffic 1 "$@"
    says "^orrery: error: .*$pattern"
}

# arrivals OPTION...: prints the dates, in the order of the messages.
arrivals() {
    run_traffic 0 "$@"
    sort -n out | cut -d ' ' -f 2 | paste -s -d ' '
}

# arrive_at DATES OPTION...: within 10 ns and one part in 100,000.
arrive_at() {
    dates=$1
    shift
    found=$(arrivals "$@")
    awk -v wanted="$dates" -v found="$found" 'BEGIN {
        count = split(wanted, want)
        if (count == 0 || count != split(found, got))
            exit 1
        for (i = 1; i <= count; i++)
            if ((got[i] - want[i]) ^ 2 > (0.01 + 1e-5 * want[i]) ^ 2)
                exit 1
    }' || fail "$*: messages arrive at $found, not at $dates"
}

# zone ROUTING: makes zone.xml from the elements on standard input. With the raw model, 984 bytes
# are 1000 on the wire, and take 100 us at 10 MB/s after the route's latency.
zone() {
    {
        echo "<platform version='4.1'><config><prop id='network/model' value='raw'/></config>"
        echo "<zone id='world' routing='$1'>"
        cat
        echo "</zone></platform>"
    } >zone.xml
}
