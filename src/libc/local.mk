noinst_LTLIBRARIES += %D%/libstandins.la
%C%_libstandins_la_SOURCES = \
	%D%/alarms.c %D%/alarms.h \
	%D%/children.c %D%/children.h \
	%D%/clocks.c %D%/clocks.h \
	%D%/commands.c %D%/commands.h \
	%D%/cores.c \
	%D%/descriptors.c %D%/descriptors.h \
	%D%/environment.c \
	%D%/exit.c %D%/exit.h \
	%D%/files.c \
	%D%/fork_handlers.c %D%/fork_handlers.h \
	%D%/heap.c \
	%D%/identity.c %D%/identity.h \
	%D%/libraries.c \
	%D%/locks.c \
	%D%/options.c \
	%D%/output.c \
	%D%/random.c \
	%D%/results.c \
	%D%/signal_waits.c \
	%D%/signals.c %D%/signals.h \
	%D%/sleeps.c %D%/sleeps.h \
	%D%/stand_in.h \
	%D%/streams.c \
	%D%/surroundings.c \
	%D%/threads.c \
	%D%/timeouts.c \
	%D%/timers.c \
	%D%/trampolines.c \
	%D%/waits.c \
	%D%/wide_output.c
# The compiler must not turn a stand-in's body into a call to that stand-in.
%C%_libstandins_la_CFLAGS = $(AM_CFLAGS) -fno-builtin

# It is loaded into other people's programs, so it is never built with a sanitizer.
childlibdir = $(pkglibexecdir)
childlib_DATA = %D%/child.so
CHILD_LIBRARY_FILES = %D%/child/preload.c src/process/lifeline.c src/process/lifeline.h
EXTRA_DIST += %D%/child/preload.c
CLEANFILES += %D%/child.so
%D%/child.so: $(CHILD_LIBRARY_FILES)
	$(AM_V_CCLD)$(MKDIR_P) %D% && $(CC) $(AM_CPPFLAGS) $(CPPFLAGS) $(AM_CFLAGS) $(CFLAGS) $(LDFLAGS) \
	    -fno-sanitize=all -fPIC -shared -o $@ $(srcdir)/%D%/child/preload.c $(srcdir)/src/process/lifeline.c
