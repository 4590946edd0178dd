noinst_LTLIBRARIES += %D%/libcalibrate.la
%C%_libcalibrate_la_SOURCES = \
	%D%/calibrate.c \
	%D%/cells.c %D%/cells.h \
	%D%/curve.c %D%/curve.h \
	%D%/fit_report.c %D%/fit_report.h \
	%D%/full_nodes.c %D%/full_nodes.h \
	%D%/line.c %D%/line.h \
	%D%/network.c %D%/network.h \
	%D%/platform_file.c %D%/platform_file.h \
	%D%/read_csv.c %D%/read_imb.c %D%/read_osu.c %D%/read_record.c %D%/read_table.c \
	%D%/readers.h \
	%D%/request.c %D%/request.h \
	%D%/run.c %D%/run.h \
	%D%/source.c %D%/source.h \
	%D%/timings.c %D%/timings.h
%C%_libcalibrate_la_CPPFLAGS = $(COMMAND_CPPFLAGS)
ORRERY_SUBCOMMAND_LIBS += %D%/libcalibrate.la

# It is built by the MPI that it measures.
dist_pkgdata_DATA += %D%/benchmark.c

dist_man_MANS += docs/orrery-calibrate.1
