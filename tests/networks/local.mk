NETWORK_TESTS = %D%/bus.sh %D%/disks.sh %D%/noise.sh %D%/profiles.sh %D%/routings.sh %D%/scales.sh \
	%D%/simgrid_copy.sh
TESTS += $(NETWORK_TESTS)
EXTRA_DIST += $(NETWORK_TESTS) %D%/accesses.c %D%/common.sh %D%/messages.c %D%/pstates.c
