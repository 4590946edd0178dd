src_mpi_libmpi_la_SOURCES += \
	%D%/categories.c \
	%D%/controls.c \
	%D%/tool.c %D%/tool.h
