noinst_LTLIBRARIES += %D%/libmeasure.la
%C%_libmeasure_la_SOURCES = \
	%D%/compare.c \
	%D%/experiment.c %D%/experiment.h \
	%D%/measure.c \
	%D%/series.c %D%/series.h \
	%D%/violins.c %D%/violins.h
%C%_libmeasure_la_CPPFLAGS = $(COMMAND_CPPFLAGS)
ORRERY_SUBCOMMAND_LIBS += %D%/libmeasure.la

dist_man_MANS += docs/orrery-compare.1 docs/orrery-measure.1
