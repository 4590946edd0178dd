# Traces, replays and reports.
TRACE_TESTS = \
	%D%/replay.sh \
	%D%/replay_input.sh \
	%D%/replay_simgrid.sh

TESTS += $(TRACE_TESTS)
EXTRA_DIST += $(TRACE_TESTS) \
	%D%/common.sh \
	%D%/habits.c \
	%D%/plain.xml
