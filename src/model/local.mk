noinst_LTLIBRARIES += %D%/libmodel.la
%C%_libmodel_la_SOURCES = \
	%D%/cpu.c %D%/cpu.h \
	%D%/machine.c %D%/machine.h
