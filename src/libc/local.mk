noinst_LTLIBRARIES += %D%/libstandins.la
%C%_libstandins_la_SOURCES = \
	%D%/alarms.c \
	%D%/clocks.c %D%/clocks.h \
	%D%/descriptors.c %D%/descriptors.h \
	%D%/environment.c \
	%D%/exit.c %D%/exit.h \
	%D%/files.c \
	%D%/heap.c \
	%D%/identity.c %D%/identity.h \
	%D%/libraries.c \
	%D%/options.c \
	%D%/output.c \
	%D%/random.c \
	%D%/results.c \
	%D%/signals.c %D%/signals.h \
	%D%/sleeps.c %D%/sleeps.h \
	%D%/stand_in.h \
	%D%/streams.c \
	%D%/surroundings.c \
	%D%/threads.c \
	%D%/timeouts.c \
	%D%/wide_output.c
# The compiler must not turn a stand-in's body into a call to that stand-in.
%C%_libstandins_la_CFLAGS = $(AM_CFLAGS) -fno-builtin
