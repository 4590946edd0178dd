noinst_LTLIBRARIES += %D%/libcompute.la
%C%_libcompute_la_SOURCES = \
	%D%/burst.c %D%/burst.h \
	%D%/fold.c %D%/fold.h \
	%D%/fold_ranges.c %D%/fold_ranges.h \
	%D%/layout.c %D%/layout.h \
	%D%/sample.c \
	%D%/sample_report.c %D%/sample_report.h \
	%D%/shared.c \
	%D%/statistics.h \
	%D%/stopwatch.c %D%/stopwatch.h

smpiinclude_HEADERS += \
	include/smpi/smpi.h \
	include/smpi/smpi_extensions.h \
	include/smpi/smpi_portable.h
