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
	%D%/queries.c \
	%D%/recipe.c %D%/recipe.h \
	%D%/signature.c %D%/signature.h
