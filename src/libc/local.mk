noinst_LTLIBRARIES += %D%/libstandins.la
%C%_libstandins_la_SOURCES = \
	%D%/environment.c %D%/environment.h \
	%D%/heap.c %D%/heap.h \
	%D%/heap_blocks.c %D%/heap_blocks.h \
	%D%/heap_pages.c %D%/heap_pages.h \
	%D%/identity.c %D%/identity.h \
	%D%/libraries.c %D%/libraries.h \
	%D%/options.c \
	%D%/random.c \
	%D%/results.c \
	%D%/stand_in.h \
	%D%/surroundings.c \
	%D%/topology.c %D%/topology.h \
	%D%/trampolines.c \
	%D%/files/descriptors.c %D%/files/descriptors.h \
	%D%/files/files.c \
	%D%/files/locks.c \
	%D%/files/output.c \
	%D%/files/streams.c \
	%D%/files/wide_output.c \
	%D%/life/children.c %D%/life/children.h \
	%D%/life/commands.c %D%/life/commands.h \
	%D%/life/exit.c %D%/life/exit.h \
	%D%/life/fork_handlers.c %D%/life/fork_handlers.h \
	%D%/life/waits.c \
	%D%/threads/cores.c \
	%D%/threads/futexes.c %D%/threads/futexes.h \
	%D%/threads/keys.c %D%/threads/keys.h \
	%D%/threads/lives.c \
	%D%/threads/locks.c %D%/threads/locks.h \
	%D%/threads/meeting.c %D%/threads/meeting.h \
	%D%/threads/openmp.c %D%/threads/openmp.h \
	%D%/threads/waits.c \
	%D%/time/alarms.c %D%/time/alarms.h \
	%D%/time/clocks.c %D%/time/clocks.h \
	%D%/time/signal_waits.c \
	%D%/time/signals.c %D%/time/signals.h \
	%D%/time/sleeps.c %D%/time/sleeps.h \
	%D%/time/timeouts.c \
	%D%/time/timers.c
# The compiler must not turn a stand-in's body into a call to that stand-in.
%C%_libstandins_la_CFLAGS = $(AM_CFLAGS) -fno-builtin

# It is loaded into other people's programs, so it is never built with a sanitizer.
childlibdir = $(pkglibexecdir)
childlib_DATA = %D%/child.so
CHILD_LIBRARY_FILES = %D%/life/preload.c src/process/children/lifeline.c src/process/children/lifeline.h
EXTRA_DIST += %D%/life/preload.c
CLEANFILES += %D%/child.so
%D%/child.so: $(CHILD_LIBRARY_FILES)
	$(AM_V_CCLD)$(MKDIR_P) %D% && $(CC) $(AM_CPPFLAGS) $(CPPFLAGS) $(AM_CFLAGS) $(CFLAGS) $(LDFLAGS) \
	    -fno-sanitize=all -fPIC -shared -o $@ $(srcdir)/%D%/life/preload.c $(srcdir)/src/process/children/lifeline.c
