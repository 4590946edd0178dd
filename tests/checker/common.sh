# shellcheck shell=sh
# Sourced by each test of this folder. Its programs do the deed that their argument names.
# shellcheck source=tests/commands/common.sh
. "$(dirname "$0")/../commands/common.sh"

ranks=3

# checks STATUS PROGRAM DEED [OPTION...]
checks() {
    wanted=$1 program=$2 deed=$3
    shift 3
    run_unmeasured "$wanted" $ranks -check "$@" "./$program" "$deed"
}

# finds PROGRAM DEED PATTERN: and the report names each line that has the deed's name as its comment.
finds() {
    pattern=$3
    checks 1 "$1" "$2"
    says "$pattern"
    [ -n "$(line_of "$program.c" "$deed")" ] || fail "no line is marked $deed"
    for line in $(line_of "$program.c" "$deed"); do
        says "$program.c:$line(,|\$)"
    done
}

# passes PROGRAM DEED [OPTION...]
passes() {
    checks 0 "$@"
    says '^orrery: -check found no error'
}
