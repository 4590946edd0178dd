noinst_LTLIBRARIES += %D%/libcalibrate.la
%C%_libcalibrate_la_SOURCES = %D%/calibrate.c
%C%_libcalibrate_la_CPPFLAGS = $(COMMAND_CPPFLAGS)
ORRERY_SUBCOMMAND_LIBS += %D%/libcalibrate.la
