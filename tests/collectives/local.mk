# The choice of algorithms, and their times.
COLLECTIVES_TESTS = \
	%D%/aggregate_data.sh \
	%D%/aggregate_times.sh \
	%D%/between_groups.c \
	%D%/copies.c \
	%D%/cray_times.c \
	%D%/growth.sh \
	%D%/mpich_times.c \
	%D%/ompi3_times.c \
	%D%/ompi_times.c

TESTS += $(COLLECTIVES_TESTS)
EXTRA_DIST += $(COLLECTIVES_TESTS) \
	%D%/exchanges.c \
	%D%/one_call.c \
	%D%/timed.h \
	%D%/timed_exchange.c
