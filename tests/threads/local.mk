# The threads of a rank.
THREADS_TESTS = %D%/hidden_waits.sh %D%/meetings.sh %D%/spins.sh %D%/teams.sh

TESTS += $(THREADS_TESTS)
EXTRA_DIST += $(THREADS_TESTS) \
	%D%/common.sh \
	%D%/eager_library.c \
	%D%/eager_user.c \
	%D%/hosts.xml \
	%D%/meeting.c \
	%D%/team.c \
	%D%/threads.h \
	%D%/unseen.c
