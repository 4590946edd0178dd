noinst_LTLIBRARIES += %D%/libcompute.la
%C%_libcompute_la_SOURCES = \
	%D%/burst.c %D%/burst.h \
	%D%/drift.c %D%/drift.h \
	%D%/fold.c %D%/fold.h \
	%D%/fold_ranges.c %D%/fold_ranges.h \
	%D%/layout.c %D%/layout.h \
	%D%/polling/footprint.c %D%/polling/footprint.h \
	%D%/polling/look.c %D%/polling/look.h \
	%D%/polling/stepper.h \
	%D%/polling/study.c %D%/polling/study.h \
	%D%/sample.c \
	%D%/sample_report.c %D%/sample_report.h \
	%D%/shared.c \
	%D%/statistics.h \
	%D%/stopwatch.c %D%/stopwatch.h
%C%_libcompute_la_CPPFLAGS = $(AM_CPPFLAGS) -DZYDIS_SONAME='"$(ZYDIS_SONAME)"'
if HAVE_ZYDIS
%C%_libcompute_la_SOURCES += %D%/polling/stepper.c
else
%C%_libcompute_la_SOURCES += %D%/polling/stepper_absent.c
endif

smpiinclude_HEADERS += \
	include/smpi/smpi.h \
	include/smpi/smpi_extensions.h \
	include/smpi/smpi_portable.h
