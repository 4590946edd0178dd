src_mpi_libmpi_la_SOURCES += \
	%D%/access.c \
	%D%/datarep.c %D%/datarep.h \
	%D%/file.c %D%/file.h \
	%D%/positions.c \
	%D%/space.c %D%/space.h \
	%D%/storage.c %D%/storage.h \
	%D%/transfer.c %D%/transfer.h \
	%D%/view.c %D%/view.h
