noinst_LTLIBRARIES += %D%/libdwarf.la
%C%_libdwarf_la_SOURCES = \
	%D%/elfutils.c %D%/elfutils.h \
	%D%/inlining.c %D%/inlining.h \
	%D%/module.c %D%/module.h
