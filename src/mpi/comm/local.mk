src_mpi_libmpi_la_SOURCES += \
	%D%/comm.c %D%/comm.h \
	%D%/group.c %D%/group.h \
	%D%/group_algebra.c %D%/group_algebra.h \
	%D%/group_calls.c \
	%D%/hints.c %D%/hints.h \
	%D%/queries.c \
	%D%/topology.h
