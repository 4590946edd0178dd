src_mpi_libmpi_la_SOURCES += \
	%D%/aliases.c %D%/aliases.h \
	%D%/balance.c %D%/balance.h \
	%D%/collectives.c %D%/collectives.h \
	%D%/messages.c %D%/messages.h \
	%D%/report.c %D%/report.h
