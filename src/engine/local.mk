noinst_LTLIBRARIES += %D%/libengine.la
%C%_libengine_la_SOURCES = \
	%D%/context.c %D%/context.h \
	%D%/engine.c %D%/engine.h \
	%D%/registers.h \
	%D%/stacks.c %D%/stacks.h \
	%D%/thread.c %D%/thread.h
