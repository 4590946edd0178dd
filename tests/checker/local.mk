# smpirun -check.
CHECKER_TESTS = \
	%D%/correct.sh \
	%D%/fortran.sh \
	%D%/messages.sh \
	%D%/packaged.sh \
	%D%/windows.sh

TESTS += $(CHECKER_TESTS)
# A sanitizer has its own malloc(), and finds these errors first.
if !SANITIZED
TESTS += %D%/memory.sh
endif

EXTRA_DIST += $(CHECKER_TESTS) \
	%D%/accesses.c \
	%D%/common.sh \
	%D%/deeds.h \
	%D%/exchanges.c \
	%D%/memory.sh \
	%D%/misuse.f90 \
	%D%/overruns.c
