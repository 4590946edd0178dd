NETWORK_TESTS = %D%/bus.sh %D%/noise.sh %D%/profiles.sh %D%/routings.sh %D%/scales.sh
TESTS += $(NETWORK_TESTS)
EXTRA_DIST += $(NETWORK_TESTS) %D%/common.sh %D%/messages.c %D%/pstates.c
