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
