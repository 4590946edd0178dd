# Sampling functions by name.
FUNCTION_TESTS = \
	%D%/blas.sh \
	%D%/names.sh \
	%D%/classes.sh \
	%D%/fitting.sh \
	%D%/procedures.sh \
	%D%/saved.sh \
	%D%/traffic.sh

# A sanitizer has a heap of its own.
if !SANITIZED
TESTS += %D%/folds.sh
endif

TESTS += $(FUNCTION_TESTS)
EXTRA_DIST += $(FUNCTION_TESTS) \
	%D%/algebra.c \
	%D%/calls.c \
	%D%/classes.cpp \
	%D%/common.sh \
	%D%/costs.c \
	%D%/folded.c \
	%D%/folds.sh \
	%D%/procedures.f90

if HAVE_CMOCKA
check_PROGRAMS += %D%/waiting
TESTS += %D%/waiting
%C%_waiting_LDADD = src/compute/libcompute.la $(UNIT_LIBS)
endif
