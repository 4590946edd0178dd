src_mpi_libmpi_la_SOURCES += \
	%D%/access.c \
	%D%/active.c \
	%D%/courier.c %D%/courier.h \
	%D%/dynamic.c \
	%D%/epoch.c %D%/epoch.h \
	%D%/operation.c %D%/operation.h \
	%D%/passive.c \
	%D%/properties.c \
	%D%/spin.c %D%/spin.h \
	%D%/win.c %D%/win.h
