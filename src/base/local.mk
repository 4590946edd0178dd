noinst_LTLIBRARIES += %D%/libbase.la
%C%_libbase_la_SOURCES = \
	%D%/compiler.h \
	%D%/heap.c %D%/heap.h \
	%D%/list.h \
	%D%/map.c %D%/map.h \
	%D%/memory.c %D%/memory.h \
	%D%/message.c %D%/message.h \
	%D%/piecewise.h \
	%D%/settings.h
%C%_libbase_la_LIBADD = -lm
