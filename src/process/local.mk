noinst_LTLIBRARIES += %D%/libprocess.la
%C%_libprocess_la_SOURCES = \
	%D%/clock.c \
	%D%/libc_state.c %D%/libc_state.h \
	%D%/life.h \
	%D%/objects.c %D%/objects.h \
	%D%/process.c %D%/process.h \
	%D%/real.c %D%/real.h \
	%D%/segments.c %D%/segments.h
