# shellcheck shell=sh
# Sourced by each test of this folder.
# shellcheck source=tests/commands/common.sh
. "$(dirname "$0")/../commands/common.sh"

# The commands build programs too, and a sanitized library needs sanitized ones.
SMPI_CC="$(smpicc -showme:command) $sanitizers"
export SMPI_CC
unmeasured='--cfg=smpi/simulate-computation:no,smpi/wtime:0'

# round_trips PLATFORM RANKS BYTES...: needs ./ping_pong.
round_trips() {
    platform=$1
    ranks=$2
    shift 2
    gives 0 smpirun -np "$ranks" -platform "$platform" --map-by core "$unmeasured" ./ping_pong "$@"
    cat out
}

# agree SHARE FILE FILE: both have the same sizes, and times within that share of each other.
agree() {
    paste -d , "$2" "$3" | awk -F , -v share="$1" '
        $1 != $3 || $4 < $2 * (1 - share) || $4 > $2 * (1 + share) { print; wrong = 1 }
        END { exit wrong || NR == 0 }' || fail "$2 and $3 differ"
}

is_xml() {
    python3 -c 'import sys, xml.dom.minidom as dom; dom.parse(sys.argv[1])' "$1" ||
        fail "$1 is not XML"
}

# holds FILE EXPRESSION: Python, about the JSON document d.
holds() {
    python3 -c 'import json, statistics, sys
d = json.load(open(sys.argv[1]))
sys.exit(not eval("(" + sys.argv[2] + ")"))' "$1" "$2" || fail "in $1, this is false: $2"
}
