#!/bin/sh
# Stacks follow ulimit -s.
# shellcheck disable=SC3045 # every shell that we meet has these options of ulimit
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/../ranks/common.sh"

[ "$(ulimit -H -s)" = unlimited ] || skip "stacks have a hard limit"

build limited

ulimit -S -s 4096
MEBIBYTES=3 run 0 2 ./limited automatic
MEBIBYTES=5 run 139 2 ./limited automatic
says "stack overflow.* 4096 KiB"
ulimit -S -s 65536
MEBIBYTES=60 run 0 2 ./limited automatic
