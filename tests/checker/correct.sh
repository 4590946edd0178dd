#!/bin/sh
# -check finds nothing in correct programs, and they still get the right answers.
# shellcheck source=tests/checker/common.sh
. "$(dirname "$0")/common.sh"

build ../../examples/planted
gives 0 smpirun -np 16 -check ./planted 2
says '^orrery: -check found no error on 16 ranks'
