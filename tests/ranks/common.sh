# shellcheck shell=sh
# Sourced by each test of this folder, which then runs in a scratch folder.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
: >out
: >err

fail() {
    echo "FAILED: $*"
    head -n 50 out err
    exit 1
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
    status=0
    timeout 120 "$ORRERY_PREFIX/bin/smpirun" -np "$ranks" -platform "$here/../ranks/hosts.xml" "$@" \
        >out 2>err || status=$?
    [ "$status" = "$wanted" ] || fail "$*: the status is $status, not $wanted"
}

# run_unmeasured STATUS RANKS ARGUMENT...: only sleeps, messages and explicit charges take time.
run_unmeasured() {
    wanted=$1
    ranks=$2
    shift 2
    run "$wanted" "$ranks" --cfg=smpi/simulate-computation:no --cfg=smpi/wtime:0 "$@"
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
