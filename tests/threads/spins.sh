#!/bin/sh
# Threads that hand over through memory, far more often than once in a slice.
# shellcheck source=tests/threads/common.sh
. "$(dirname "$0")/common.sh"
needs_built_with Zydis

build unseen -pthread
on 2 0 1 ./unseen hand_overs
on 4 0 1 ./unseen spin_barrier
on 2 0 2 ./unseen own_trap_handler
