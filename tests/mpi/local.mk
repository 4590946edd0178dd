# Self-checking MPI programs. run-program says how each is built and run.
MPI_TESTS =
MPI_TESTS += \
	%D%/collectives.c \
	%D%/message_times.c \
	%D%/overhead_times.c \
	%D%/point_to_point.c

TESTS += $(MPI_TESTS)
EXTRA_DIST += $(MPI_TESTS) %D%/cluster.xml %D%/run-program
