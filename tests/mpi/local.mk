# Self-checking MPI programs. run-program says how each is built and run.
MPI_TESTS =

TESTS += $(MPI_TESTS)
EXTRA_DIST += $(MPI_TESTS) %D%/cluster.xml %D%/run-program
