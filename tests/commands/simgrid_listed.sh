#!/bin/sh
# docs/from-simgrid.md lists every key, flag and function that SimGrid has.
# shellcheck source=tests/commands/common.sh
. "$(dirname "$0")/common.sh"
needs_simgrid
# shellcheck source=tests/commands/simgrid_page.sh
. "$here/simgrid_page.sh"

echo 'int main(void) { return 0; }' >empty.c
gives 0 "$simgrid/bin/smpicc" empty.c -o theirs
gives 0 "$simgrid/bin/smpirun" -np 1 -platform "$here/../simgrid/sites.xml" ./theirs --help
sed -n 's/^   \([a-z][^ ]*\): .*/\1/p' out err >their_keys
require_listed keys "keys of SimGrid" <their_keys
gives 0 "$simgrid/bin/smpirun" -help
sed -n 's/^ *\(-[a-z-]*\) .*/\1/p' out >their_flags
require_listed flags "flags of SimGrid" <their_flags
sed -En 's/^XBT_PUBLIC [^(]*[ *]((smpi|SMPI)_\w+)\(.*/\1/p' "$simgrid/include/smpi/smpi.h" >their_functions
require_listed functions "functions of SimGrid" <their_functions
