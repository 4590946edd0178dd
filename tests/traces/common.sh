# shellcheck shell=sh
# Sourced by each test of this folder.
# shellcheck source=tests/commands/common.sh
. "$(dirname "$0")/../commands/common.sh"

cp "$here/plain.xml" .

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
        jq -e 'def near($x): (. - $x | fabs) <= 1e-6 * ([1, ($x | fabs)] | max); '"$condition" \
            "$file" >/dev/null || fail "$file: this does not hold: $condition"
    done
}

build_planted() {
    build ../../examples/planted
    cp "$here/../../examples/planted.xml" .
}
