src_mpi_libmpi_la_SOURCES += \
	%D%/connect.c \
	%D%/names.c \
	%D%/spawn.c %D%/spawn.h
