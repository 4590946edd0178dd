noinst_LTLIBRARIES += %D%/libstandins.la
%C%_libstandins_la_SOURCES = \
	%D%/clocks.c %D%/clocks.h \
	%D%/exit.c %D%/exit.h \
	%D%/files.c \
	%D%/heap.c \
	%D%/options.c \
	%D%/output.c \
	%D%/random.c \
	%D%/stand_in.h \
	%D%/streams.c
# The compiler must not turn a stand-in's body into a call to that stand-in.
%C%_libstandins_la_CFLAGS = $(AM_CFLAGS) -fno-builtin
