# Workers, and the copies of a program that they run. A sanitized job has neither.
WORKERS_TESTS = %D%/again.sh %D%/choice.sh %D%/races.sh %D%/side_by_side.sh %D%/timers.sh \
	%D%/traps.sh

if !SANITIZED
TESTS += $(WORKERS_TESTS)
endif

if HAVE_CMOCKA
check_PROGRAMS += %D%/estimates
TESTS += %D%/estimates
%C%_estimates_LDADD = src/workers/libworkers.la src/compute/libcompute.la $(UNIT_LIBS)
endif

EXTRA_DIST += $(WORKERS_TESTS) \
	%D%/common.sh \
	%D%/crew_stress.c \
	%D%/crowded.xml \
	%D%/medley.c \
	%D%/medley_plugin.c \
	%D%/parallel.c \
	%D%/pieces.c \
	%D%/stubs.c \
	%D%/thrower.cpp \
	%D%/trapper.c
