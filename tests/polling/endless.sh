#!/bin/sh
# A loop that is proved to poll for ever ends the job.
# shellcheck source=tests/ranks/common.sh
. "$(dirname "$0")/../ranks/common.sh"
needs_built_with Zydis

build stuck
run 1 4 ./stuck for_ever
says 'error: deadlock at .* 4 of 4 ranks'
says "rank 0: MPI_Test, peer 1, tag 3 .*stuck.c:$(line_of stuck.c test)"
says "ranks 1-3: MPI_Iprobe, any peer, tag 7 .*stuck.c:$(line_of stuck.c probe)"
