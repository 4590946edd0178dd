# shellcheck shell=sh disable=SC2119 # holds_only with no argument means none
# Sourced by each test of this folder.
# shellcheck source=tests/commands/common.sh
. "$(dirname "$0")/../commands/common.sh"

cp "$here/../traces/plain.xml" .

# The time that the latest run predicted.
predicted() {
    sed -n 's/^orrery: predicted time \([^ ]*\) s.*/\1/p' err
}

# near VALUE WANTED SHARE TITLE
near() {
    awk -v value="$1" -v wanted="$2" -v share="$3" \
        'BEGIN { exit !(value != "" && wanted != "" && (value - wanted) ^ 2 <= (share * wanted) ^ 2) }' ||
        fail "$4: $1 is not $2"
}

# simulate OPTION...: on plain.xml, with only declared work.
simulate() {
    gives 0 smpirun -platform plain.xml --cfg=smpi/simulate-computation:no "$@"
}

# The options under which late.c has the times that its comment works out.
# shellcheck disable=SC2034 # for the tests
LATE="-np 2 -platform plain.xml --cfg=smpi/simulate-computation:no,network/model:raw"

# holds FILE.json CONDITION...: each is a jq expression, in which near(x) allows a millionth.
holds() {
    file=$1
    shift
    for condition in "$@"; do
        # shellcheck disable=SC2016 # jq's variable
        jq -en 'def near($x): (. - $x | fabs) <= 1e-6 * ([1, ($x | fabs)] | max);
            input | ['"$condition"'] | length > 0 and all' "$file" >/dev/null ||
            fail "$file: this does not hold: $condition"
    done
}

build_planted() {
    build ../../examples/planted
    cp "$here/../../examples/planted.xml" .
}

# holds_only FILE...: in the folder `traces`.
# shellcheck disable=SC2120 # the tests name files
holds_only() {
    found=$(cd traces && find . -mindepth 1 | sed 's/^..//; s/\/.*_rank/\/rank/' | LC_ALL=C sort | xargs)
    [ "$found" = "$*" ] || fail "the folder holds: $found"
}

# failures_leave_nothing FORMAT: needs ./endings, and an empty folder `traces`.
failures_leave_nothing() {
    for ending in abort deadlock error; do
        gives 1 smpirun -np 2 -trace-format "$1" -trace-file traces/t ./endings $ending
        holds_only
    done
    (ulimit -f 8 && gives 1 smpirun -np 2 -trace-format "$1" -trace-file traces/t ./endings well)
    says 'File too large'
    holds_only
}

# full_disk_spares_older FORMAT: needs build_planted. A limit on the size of files fills the disk.
full_disk_spares_older() {
    folder=full-$1
    mkdir "$folder"
    set -- smpirun -np 16 -platform planted.xml -trace-format "$1" -trace-file "$folder/run" \
        --cfg=tracing/smpi/format/ti-one-file:yes ./planted
    gives 0 "$@" 1
    before=$(find "$folder" -type f -exec cksum {} + | sort)
    [ -n "$before" ] || fail "$folder has no trace"
    gives 1 sh -c 'trap "" XFSZ; ulimit -f 16; exec "$@"' sh "$@" 100
    says '^orrery: error: .*File too large'
    [ "$(find "$folder" -type f -exec cksum {} + | sort)" = "$before" ] ||
        fail "a failed trace changed $folder"
}
