# Work inside MPI: packing, copies and operators.
WORK_TESTS = \
	%D%/aliases.c \
	%D%/disagreements.c \
	%D%/hosts_and_replays.sh \
	%D%/times.c

TESTS += $(WORK_TESTS)
EXTRA_DIST += $(WORK_TESTS) %D%/chores.c
