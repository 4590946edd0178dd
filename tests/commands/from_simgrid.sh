#!/bin/sh
# docs/from-simgrid.md says what the settings table, the flags and the loader really do.
# shellcheck source=tests/commands/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/commands/simgrid_page.sh
. "$here/simgrid_page.sh"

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
    case $flag in
    -h | -help* | -v | -*version)
        gives 0 smpirun "$flag"
        [ -s out ] || fail "smpirun $flag prints nothing"
        ;;
    *) refuses "(no program to run|$flag needs an argument)" smpirun "$flag" ;;
    esac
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
