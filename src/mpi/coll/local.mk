src_mpi_libmpi_la_SOURCES += \
	%D%/algorithms.h \
	%D%/allgather.c \
	%D%/allreduce.c \
	%D%/alltoall.c \
	%D%/barrier.c \
	%D%/between_groups.c \
	%D%/catalogue.c %D%/catalogue.h \
	%D%/collective.c %D%/collective.h \
	%D%/doubling.c \
	%D%/internal.c %D%/internal.h \
	%D%/lockstep.c %D%/lockstep.h \
	%D%/nodes.c \
	%D%/reduce.c \
	%D%/reduce_scatter.c \
	%D%/rules.c %D%/rules.h \
	%D%/schedule.c %D%/schedule.h \
	%D%/selection.c %D%/selection.h \
	%D%/task.c %D%/task.h \
	%D%/trees.c
