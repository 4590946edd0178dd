src_mpi_libmpi_la_SOURCES += \
	%D%/algorithms.h \
	%D%/allgather.c \
	%D%/allreduce.c \
	%D%/alltoall.c \
	%D%/barrier.c \
	%D%/bcast_segments.c \
	%D%/between_groups.c \
	%D%/catalogue.c %D%/catalogue.h \
	%D%/collective.c %D%/collective.h \
	%D%/doubling.c \
	%D%/in_turn.c \
	%D%/internal.c %D%/internal.h \
	%D%/lockstep.c %D%/lockstep.h \
	%D%/names.c %D%/names.h \
	%D%/nodes.c \
	%D%/players.h \
	%D%/reduce.c \
	%D%/reduce_scatter.c \
	%D%/reduce_scatter_ompi.c \
	%D%/reduce_segments.c \
	%D%/rules.c %D%/rules.h \
	%D%/rules_ompi.c \
	%D%/schedule.c %D%/schedule.h \
	%D%/selection.c %D%/selection.h \
	%D%/task.c %D%/task.h \
	%D%/tree_shapes.c %D%/tree_shapes.h \
	%D%/trees.c
