src_mpi_libmpi_la_SOURCES += \
	%D%/algorithms.h \
	%D%/allgather.c \
	%D%/allreduce.c \
	%D%/alltoall.c \
	%D%/barrier.c \
	%D%/bcast_segments.c \
	%D%/bcast_whole.c \
	%D%/between_groups.c \
	%D%/block_list.c %D%/block_list.h \
	%D%/catalogue.c %D%/catalogue.h \
	%D%/collective.c %D%/collective.h \
	%D%/context.c \
	%D%/doubling.c \
	%D%/gather_on_request.c \
	%D%/han.c \
	%D%/in_memory.c \
	%D%/internal.c %D%/internal.h \
	%D%/levels_mpich.c \
	%D%/levels_simgrid.c \
	%D%/linear.c \
	%D%/lockstep.c %D%/lockstep.h \
	%D%/names.c %D%/names.h \
	%D%/nodes.c %D%/nodes.h \
	%D%/players.h \
	%D%/reduce.c \
	%D%/reduce_scatter.c \
	%D%/reduce_scatter_ompi.c \
	%D%/reduce_segments.c \
	%D%/rules.c %D%/rules.h \
	%D%/rules_mpich.c \
	%D%/rules_ompi.c \
	%D%/rules_simgrid.c \
	%D%/rules_tuned.c \
	%D%/scan.c \
	%D%/schedule.c %D%/schedule.h \
	%D%/selection.c %D%/selection.h \
	%D%/stages.c %D%/stages.h \
	%D%/task.c %D%/task.h \
	%D%/tree_shapes.c %D%/tree_shapes.h \
	%D%/trees.c \
	%D%/variants.c %D%/variants.h
