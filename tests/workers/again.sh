#!/bin/sh
# What makes a rank a process also holds on five workers, with every burst sent to one.
# shellcheck source=tests/workers/common.sh
. "$(dirname "$0")/common.sh"
needs_built_with Fortran

export ORRERY_CFG_CONTEXTS_NTHREADS=5 ORRERY_CFG_ORRERY_PARALLEL_BURST=0
for script in foreign/programs languages/cxx languages/fortran ranks/privacy; do
    sh "$here/../$script.sh" || fail "$script"
done
