# Traces, replays and reports.
TRACE_TESTS = \
	%D%/findings.sh \
	%D%/ideal.sh \
	%D%/otf2.sh \
	%D%/outputs.sh \
	%D%/pairing.sh \
	%D%/replay.sh \
	%D%/replay_input.sh \
	%D%/replay_simgrid.sh \
	%D%/report.sh \
	%D%/report_page.sh \
	%D%/second_thread.sh \
	%D%/sensitivity.sh \
	%D%/viewers.sh

TESTS += $(TRACE_TESTS)
EXTRA_DIST += $(TRACE_TESTS) \
	%D%/browser.py \
	%D%/common.sh \
	%D%/endings.c \
	%D%/every_kind.c \
	%D%/habits.c \
	%D%/pairs.awk \
	%D%/late.c \
	%D%/plain.xml \
	%D%/plots.c \
	%D%/report_page.py \
	%D%/tangle.c \
	%D%/steps.c
