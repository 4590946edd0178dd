noinst_LTLIBRARIES += %D%/libprocess.la
%C%_libprocess_la_SOURCES = \
	%D%/affinity.c %D%/affinity.h \
	%D%/child_time.c %D%/child_time.h \
	%D%/children.c %D%/children.h \
	%D%/clock.c \
	%D%/console.c %D%/console.h \
	%D%/directory.c %D%/directory.h \
	%D%/family.c %D%/family.h \
	%D%/libc_state.c %D%/libc_state.h \
	%D%/library.c %D%/library.h \
	%D%/life.h \
	%D%/lifeline.c %D%/lifeline.h \
	%D%/lock_spans.c %D%/lock_spans.h \
	%D%/locks.c %D%/locks.h \
	%D%/objects.c %D%/objects.h \
	%D%/ownership.c %D%/ownership.h \
	%D%/plugins.c %D%/plugins.h \
	%D%/process.c %D%/process.h \
	%D%/real.c %D%/real.h \
	%D%/safe_point.c %D%/safe_point.h \
	%D%/segments.c %D%/segments.h \
	%D%/signals.c %D%/signals.h \
	%D%/ticker.c %D%/ticker.h \
	%D%/workers.c %D%/workers.h
%C%_libprocess_la_CPPFLAGS = $(AM_CPPFLAGS) -DLIBEXECDIR_FROM_LIBDIR='"$(LIBEXECDIR_FROM_LIBDIR)"'
