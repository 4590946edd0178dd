src_mpi_libmpi_la_SOURCES += \
	%D%/agreement.c %D%/agreement.h \
	%D%/assembly.c %D%/assembly.h \
	%D%/buffer.c %D%/buffer.h \
	%D%/constructors.c \
	%D%/datatype.c %D%/datatype.h \
	%D%/external32.c %D%/external32.h \
	%D%/fortran.c \
	%D%/kernels.c %D%/kernels.h \
	%D%/labels.c %D%/labels.h \
	%D%/layout.c %D%/layout.h \
	%D%/named.c %D%/named.h \
	%D%/op.c %D%/op.h \
	%D%/pack.c \
	%D%/prices.c %D%/prices.h \
	%D%/queries.c \
	%D%/reassembly.c %D%/reassembly.h \
	%D%/recipe.c %D%/recipe.h \
	%D%/reduce_local.c \
	%D%/signature.c %D%/signature.h \
	%D%/work.c %D%/work.h \
	%D%/workload.c %D%/workload.h
