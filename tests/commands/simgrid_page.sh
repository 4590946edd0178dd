# shellcheck shell=sh disable=SC2154 # common.sh comes first
# Reads the tables of docs/from-simgrid.md into files.
set -f

# rows HEADING: "NAME STATUS" for each name in that section. One with no effect has status "Idle".
rows() {
    awk -F '|' -v heading="## $1" '
        /^## / { inside = $0 == heading }
        inside && /^\| `/ {
            status = $4 ~ /^ No effect/ ? "Idle" : $3
            gsub(/[` ]/, "", $2)
            gsub(/ /, "", status)
            count = split($2, names, ",")
            for (i = 1; i <= count; i++) print names[i], status
        }' "$here/../../docs/from-simgrid.md"
}

# require_listed FILE TITLE: each name on standard input is in FILE, by itself or in a family.
require_listed() {
    awk 'NR == FNR { listed[$1]; next }
        {
            seen++
            found = $1 in listed
            for (name in listed)
                if (name ~ /\*$/ && index($1, substr(name, 1, length(name) - 1)) == 1) found = 1
            if (!found) print $1
        }
        END { if (!seen) print "(none to look for)" }' "$1" - >missing
    [ ! -s missing ] || fail "the page lacks these $2: $(cat missing)"
}

rows Keys >keys
rows 'Flags of smpirun' >flags
rows 'Flags of the compilers' >compiler_flags
rows 'Elements of a platform' >elements
rows Functions >functions
for list in keys flags compiler_flags elements functions; do
    [ -s $list ] || fail "no $list are listed"
    [ -z "$(cut -d ' ' -f 1 $list | sort | uniq -d)" ] || fail "one of the $list is listed twice"
done
