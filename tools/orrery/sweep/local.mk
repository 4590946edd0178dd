noinst_LTLIBRARIES += %D%/libsweep.la
%C%_libsweep_la_SOURCES = %D%/sweep.c
%C%_libsweep_la_CPPFLAGS = $(COMMAND_CPPFLAGS)
ORRERY_SUBCOMMAND_LIBS += %D%/libsweep.la
