# Loops that test, probe, or read a clock or a window.
POLLING_TESTS = %D%/deadlocks.sh %D%/endless.sh %D%/loops.c

TESTS += $(POLLING_TESTS)
EXTRA_DIST += $(POLLING_TESTS) %D%/stuck.c
if !HAVE_ZYDIS
AM_TESTS_ENVIRONMENT += export ORRERY_RUNS_EVERY_TURN=yes;
endif
