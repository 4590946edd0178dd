#!/bin/sh
# docs/from-simgrid.md says what the settings table, the flags and the loader really do.
# shellcheck source=tests/commands/common.sh
. "$(dirname "$0")/common.sh"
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

# The keys that have an effect, with their older spellings, and then the other table.
table=$here/../../src/settings/keys.c
gives 0 smpirun -help-cfg
sed -n 's/^\([a-z][^:]*\):.*/\1/p' out >working
sed -n 's/.*[{(]"[^"]*", "\([^"]*\/[^"]*\)"[,)].*/\1/p' "$table" >>working
grep -Ev '^(orrery/|bus/|network/engine$)' working >shared
require_listed keys 'working keys' <shared
sed -n '/settings_foreign_keys\[\]/,/^};/s/^ *{\(.name = \)\?"\([^"]*\)".*/\2/p' "$table" >foreign
require_listed keys 'foreign keys' <foreign

while read -r key verdict; do
    setting=--cfg=$(echo "$key" | sed 's/\*$/other/'):other
    case $verdict in
    Same | Different)
        grep -qxF "$key" working || fail "$key is listed as working, and has no effect"
        ;;
    Idle)
        ! grep -qxF "$key" working || fail "$key has an effect"
        gives 0 smpirun "$setting" -version
        ;;
    Unsupported) refuses 'does not support' smpirun "$setting" -version ;;
    *) fail "$key has the status '$verdict'" ;;
    esac
done <keys

while read -r flag _; do
    smpirun "$flag" >out 2>err || true
    ! grep -q 'unknown option' err || fail "smpirun lacks $flag"
done <flags

echo 'int main(void) { return 0; }' >empty.c
while read -r flag _; do
    # shellcheck disable=SC2086 # a list of flags
    gives 0 smpicc $sanitizers "$flag" empty.c -o empty
done <compiler_flags

while read -r element verdict; do
    echo "<platform version='4.1'><config><$element/></config></platform>" >one.xml
    gives 1 orrery platform check one.xml
    if [ "$verdict" = Unsupported ]; then
        says "<$element> is not supported"
    else
        says "<$element> (cannot stand inside|needs|lacks)"
    fi
done <elements

nm -D --defined-only --format=just-symbols "$libraries/libmpi_abi.so.1" >exported
while read -r name verdict; do
    if grep -q "^$(echo "$name" | sed 's/\*$/.*/')\$" exported; then
        [ "$verdict" != Unsupported ] || fail "$name links"
    else
        [ "$verdict" = Unsupported ] || fail "$name does not link"
    fi
done <functions

simgrid=${SIMGRID_PREFIX:-/usr}
[ -d "$simgrid/include/simgrid" ] || exit 0
"$simgrid/bin/smpicc" empty.c -o theirs
"$simgrid/bin/smpirun" -np 1 -platform "$here/../simgrid/sites.xml" ./theirs --help 2>&1 |
    sed -n 's/^   \([a-z][^ ]*\): .*/\1/p' >their_keys
require_listed keys "keys of SimGrid" <their_keys
"$simgrid/bin/smpirun" -help | sed -n 's/^ *\(-[a-z-]*\) .*/\1/p' >their_flags
require_listed flags "flags of SimGrid" <their_flags
sed -En 's/^XBT_PUBLIC [^(]*[ *]((smpi|SMPI)_\w+)\(.*/\1/p' "$simgrid/include/smpi/smpi.h" >their_functions
require_listed functions "functions of SimGrid" <their_functions
