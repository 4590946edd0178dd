noinst_LTLIBRARIES += %D%/libmeasure.la
%C%_libmeasure_la_SOURCES = %D%/measure.c %D%/compare.c
%C%_libmeasure_la_CPPFLAGS = $(COMMAND_CPPFLAGS)
ORRERY_SUBCOMMAND_LIBS += %D%/libmeasure.la
