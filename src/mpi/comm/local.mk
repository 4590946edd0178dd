src_mpi_libmpi_la_SOURCES += \
	%D%/bridge.c %D%/bridge.h \
	%D%/caching.c \
	%D%/cartesian.c \
	%D%/comm.c %D%/comm.h \
	%D%/create.c %D%/create.h \
	%D%/dims.c \
	%D%/dist_graph.c \
	%D%/from_groups.c \
	%D%/graph.c \
	%D%/group.c %D%/group.h \
	%D%/group_algebra.c %D%/group_algebra.h \
	%D%/group_calls.c \
	%D%/hints.c %D%/hints.h \
	%D%/intercomm.c %D%/intercomm.h \
	%D%/queries.c \
	%D%/session.c %D%/session.h \
	%D%/split.c \
	%D%/topology.c %D%/topology.h
