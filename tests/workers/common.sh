# shellcheck shell=sh
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/../ranks/common.sh"

[ "$(uname -m)" = x86_64 ] || skip "workers need an x86-64 processor"

# on WORKERS STATUS RANKS ARGUMENT...: every burst goes to a worker, however short.
on() {
    workers=$1
    wanted=$2
    ranks=$3
    shift 3
    run "$wanted" "$ranks" --cfg=contexts/nthreads:"$workers" --cfg=orrery/parallel-burst:0 "$@"
}
