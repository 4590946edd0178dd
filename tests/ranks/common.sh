# shellcheck shell=sh
# Sourced by each script of the suite, which then runs in a scratch folder.
set -eu
unset OMP_NUM_THREADS

here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
: >out
: >err

# On standard error, to be seen from inside $(...).
fail() {
    echo "FAILED: $*" >&2
    head -n 50 out err >&2
    exit 1
}

# A test runs whole or not at all, so it calls skip and the needs_ functions before anything else.
skip() {
    echo "SKIPPED: $*"
    exit 77
}

# needs COMMAND...
needs() {
    for needed in "$@"; do
        command -v "$needed" >/dev/null || skip "$needed is not installed"
    done
}

# needs_built_with NAME: configure found that optional library.
needs_built_with() {
    case " $ORRERY_TEST_BUILT_WITH " in
    *" $1 "*) ;;
    *) skip "this build has no $1" ;;
    esac
}

# Sets $simgrid to the prefix of SimGrid's own commands.
needs_simgrid() {
    simgrid=${SIMGRID_PREFIX:-/usr}
    [ -d "$simgrid/include/simgrid" ] || skip "SimGrid is not installed in $simgrid"
}

# gives STATUS COMMAND...: leaves the output in out and err.
gives() {
    wanted=$1
    shift
    status=0
    timeout 120 "$@" >out 2>err || status=$?
    [ "$status" = "$wanted" ] || fail "$*: the status is $status, not $wanted"
    [ "$status" != 1 ] || sanitizers_are_silent
}

# A sanitizer's status is 1, as is that of our own errors. A job that fails may leak.
sanitizers_are_silent() {
    ! grep -Eq 'ERROR: AddressSanitizer|: runtime error: ' err || fail "a sanitizer complains"
}

# build NAME [FLAG...]
build() {
    name=$1
    shift
    # shellcheck disable=SC2086 # a list of flags
    "$ORRERY_PREFIX/bin/smpicc" -g -O1 -Wall -Wextra -Werror -D_GNU_SOURCE ${ORRERY_TEST_CFLAGS:-} \
        -o "${name##*/}" "$here/$name.c" "$@" -lm
}

# run STATUS RANKS ARGUMENT...: leaves the output in out and err. Hosts have one core of 1 Gflop/s.
run() {
    wanted=$1
    ranks=$2
    shift 2
    gives "$wanted" "$ORRERY_PREFIX/bin/smpirun" -np "$ranks" -platform "$here/../ranks/hosts.xml" "$@"
}

# run_unmeasured STATUS RANKS ARGUMENT...: only sleeps, messages and explicit charges take time.
run_unmeasured() {
    wanted=$1
    ranks=$2
    shift 2
    run "$wanted" "$ranks" --cfg=smpi/simulate-computation:no --cfg=smpi/wtime:0 "$@"
}

# For a prediction that is compared with the CPU clock, which a shared core slows.
# shellcheck disable=SC2034 # the scripts use it
as_timed=--cfg=orrery/steady-pace:no

# in_some_try CLAIM COMMAND...: the command judges real times, which this machine's other work can
# spoil. So it has several tries, unless it calls fail.
in_some_try() {
    claim=$1
    shift
    "$@" || "$@" || "$@" || "$@" || "$@" || fail "not true: $claim"
}

says() {
    grep -Eq -- "$1" err || fail "standard error lacks: $1"
}

# prints LINE...
prints() {
    printf '%s\n' "$@" | diff - out || fail "the output differs"
}

# line_of FILE MARK: the number of the line that ends with the comment /* MARK */
line_of() {
    grep -n "/\* $2 \*/\$" "$here/$1" | cut -d: -f1
}
