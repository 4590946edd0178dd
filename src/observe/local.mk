noinst_LTLIBRARIES += %D%/libobserve.la
%C%_libobserve_la_SOURCES = \
	%D%/backtrace.c %D%/backtrace.h \
	%D%/crash.c %D%/crash.h \
	%D%/deadlock.c %D%/deadlock.h \
	%D%/debugger.c %D%/debugger.h \
	%D%/leftovers.c %D%/leftovers.h \
	%D%/library.c %D%/library.h \
	%D%/output.c %D%/output.h \
	%D%/source.c %D%/source.h \
	%D%/spool.c %D%/spool.h
