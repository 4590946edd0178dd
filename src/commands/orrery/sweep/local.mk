noinst_LTLIBRARIES += %D%/libsweep.la
%C%_libsweep_la_SOURCES = \
	%D%/campaign.c %D%/campaign.h \
	%D%/curves.c %D%/curves.h \
	%D%/folder.c %D%/folder.h \
	%D%/grid.c %D%/grid.h \
	%D%/inputs.c %D%/inputs.h \
	%D%/outcome.c %D%/outcome.h \
	%D%/pool.c \
	%D%/queue.c %D%/queue.h \
	%D%/request.c %D%/request.h \
	%D%/results.c %D%/results.h \
	%D%/run.c %D%/run.h \
	%D%/signals.c %D%/signals.h \
	%D%/slurm.c %D%/slurm.h \
	%D%/sweep.c \
	%D%/tables.c %D%/tables.h \
	%D%/whereabouts.c %D%/whereabouts.h
%C%_libsweep_la_CPPFLAGS = $(COMMAND_CPPFLAGS)
ORRERY_SUBCOMMAND_LIBS += %D%/libsweep.la
dist_man_MANS += docs/orrery-sweep.1
