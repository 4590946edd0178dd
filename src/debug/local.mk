noinst_LTLIBRARIES += %D%/libdebug.la
%C%_libdebug_la_SOURCES = \
	%D%/backtrace.c %D%/backtrace.h \
	%D%/branches.h \
	%D%/crash.c %D%/crash.h \
	%D%/debugger.c %D%/debugger.h \
	%D%/lines.c %D%/lines.h \
	%D%/python.c %D%/python.h \
	%D%/source.c %D%/source.h \
	%D%/stack.c %D%/stack.h \
	%D%/variables.c %D%/variables.h
if HAVE_ZYDIS
%C%_libdebug_la_SOURCES += %D%/branches.c
else
%C%_libdebug_la_SOURCES += %D%/branches_absent.c
endif
