src_mpi_libmpi_la_SOURCES += \
	%D%/buffer.c %D%/buffer.h \
	%D%/datatype.c %D%/datatype.h \
	%D%/kernels.c %D%/kernels.h \
	%D%/layout.c %D%/layout.h \
	%D%/named.c %D%/named.h \
	%D%/op.c %D%/op.h \
	%D%/recipe.h
