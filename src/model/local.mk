noinst_LTLIBRARIES += %D%/libmodel.la
%C%_libmodel_la_SOURCES = \
	%D%/bottleneck.c %D%/bottleneck.h \
	%D%/bus.c %D%/bus.h \
	%D%/contention.c %D%/contention.h \
	%D%/cpu.c %D%/cpu.h \
	%D%/crowd.c %D%/crowd.h \
	%D%/disk.c %D%/disk.h \
	%D%/energy.c %D%/energy.h \
	%D%/failure.c %D%/failure.h \
	%D%/filling.c %D%/filling.h \
	%D%/flow.c %D%/flow.h \
	%D%/machine.c %D%/machine.h \
	%D%/network.c %D%/network.h \
	%D%/noise.c %D%/noise.h \
	%D%/path.c %D%/path.h \
	%D%/watched_links.c %D%/watched_links.h
