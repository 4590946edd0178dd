noinst_LTLIBRARIES += %D%/libprocess.la
%C%_libprocess_la_SOURCES = \
	%D%/clock.c \
	%D%/console.c %D%/console.h \
	%D%/directory.c %D%/directory.h \
	%D%/libc_state.c %D%/libc_state.h \
	%D%/life.h \
	%D%/objects.c %D%/objects.h \
	%D%/plugins.c %D%/plugins.h \
	%D%/process.c %D%/process.h \
	%D%/real.c %D%/real.h \
	%D%/safe_point.c %D%/safe_point.h \
	%D%/segments.c %D%/segments.h \
	%D%/signals.c %D%/signals.h \
	%D%/workers.c %D%/workers.h
