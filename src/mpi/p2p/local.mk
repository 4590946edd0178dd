src_mpi_libmpi_la_SOURCES += \
	%D%/buffered.c %D%/buffered.h \
	%D%/completion.c \
	%D%/exchange.c %D%/exchange.h \
	%D%/generalized.c \
	%D%/internal.h \
	%D%/partitioned.c \
	%D%/polling.c %D%/polling.h \
	%D%/probe.c \
	%D%/queue.c %D%/queue.h \
	%D%/sendrecv.c \
	%D%/transfer.c %D%/transfer.h
