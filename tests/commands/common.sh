# shellcheck shell=sh
# Sourced by each test of this folder, which then runs in a scratch folder with our commands in PATH.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/../ranks/common.sh"

PATH=$ORRERY_PREFIX/bin:$PATH
sanitizers=${ORRERY_TEST_CFLAGS:-}
# shellcheck disable=SC2034 # for the tests
libraries=$(smpicc -showme:libdirs)

# refuses PATTERN COMMAND...
refuses() {
    pattern=$1
    shift
    gives 1 "$@"
    says "^orrery: error: .*$pattern"
    [ ! -s out ] || fail "$*: something ran"
}

shows() {
    grep -Eq -- "$1" out || fail "standard output lacks: $1"
}

# await COMMAND...
await() {
    tries=1200
    until "$@"; do
        tries=$((tries - 1))
        [ $tries -gt 0 ] || fail "this never came true: $*"
        sleep 0.05
    done
}

# plain_cc ARGUMENT...: the compiler behind smpicc, with our headers alone.
plain_cc() {
    # shellcheck disable=SC2046,SC2086 # lists of words
    $(smpicc -showme:command) $sanitizers -I"$ORRERY_PREFIX/include/orrery/smpi" "$@"
}
