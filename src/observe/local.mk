noinst_LTLIBRARIES += %D%/libobserve.la
%C%_libobserve_la_SOURCES = \
	%D%/explain.c %D%/explain.h \
	%D%/program_inputs.c %D%/program_inputs.h \
	%D%/analysis/causes.c %D%/analysis/causes.h \
	%D%/analysis/critical_path.c %D%/analysis/critical_path.h \
	%D%/analysis/errands.c %D%/analysis/errands.h \
	%D%/analysis/facts.h \
	%D%/analysis/findings.c %D%/analysis/findings.h \
	%D%/analysis/links.c %D%/analysis/links.h \
	%D%/analysis/messages.c %D%/analysis/messages.h \
	%D%/analysis/places.c %D%/analysis/places.h \
	%D%/analysis/polling.c %D%/analysis/polling.h \
	%D%/analysis/ranks.c %D%/analysis/ranks.h \
	%D%/analysis/records.h \
	%D%/analysis/regions.c %D%/analysis/regions.h \
	%D%/analysis/results.c %D%/analysis/results.h \
	%D%/analysis/roster.c %D%/analysis/roster.h \
	%D%/analysis/series.c %D%/analysis/series.h \
	%D%/analysis/state.c %D%/analysis/state.h \
	%D%/analysis/summary.c %D%/analysis/summary.h \
	%D%/analysis/tally.h \
	%D%/analysis/threads.c %D%/analysis/threads.h \
	%D%/analysis/wording.c %D%/analysis/wording.h \
	%D%/files/job_output.c %D%/files/job_output.h \
	%D%/files/json.c %D%/files/json.h \
	%D%/files/json_stream.c %D%/files/json_stream.h \
	%D%/files/spool.c %D%/files/spool.h \
	%D%/functions/burst_samples.c %D%/functions/burst_samples.h \
	%D%/functions/call_tree.c %D%/functions/call_tree.h \
	%D%/functions/computing.c %D%/functions/computing.h \
	%D%/functions/functions.c %D%/functions/functions.h \
	%D%/functions/imprints.c %D%/functions/imprints.h \
	%D%/functions/likely_step.c %D%/functions/likely_step.h \
	%D%/functions/tick_stack.c %D%/functions/tick_stack.h \
	%D%/functions/ticks.c %D%/functions/ticks.h \
	%D%/functions/witness.c %D%/functions/witness.h \
	%D%/journal/chains.c %D%/journal/chains.h \
	%D%/journal/entries.c %D%/journal/entries.h \
	%D%/journal/relay.c %D%/journal/relay.h \
	%D%/journal/routes.c %D%/journal/routes.h \
	%D%/journal/scribe.c %D%/journal/scribe.h \
	%D%/report/arrows.c %D%/report/arrows.h \
	%D%/report/bins.c %D%/report/bins.h \
	%D%/report/data.c %D%/report/data.h \
	%D%/report/lanes.c %D%/report/lanes.h \
	%D%/report/pairs.c %D%/report/pairs.h \
	%D%/report/report.c %D%/report/report.h \
	%D%/report/timeline.c %D%/report/timeline.h \
	%D%/survey/conduct.c %D%/survey/conduct.h \
	%D%/survey/survey.c %D%/survey/survey.h \
	%D%/traces/archive.c %D%/traces/archive.h \
	%D%/traces/events.c %D%/traces/events.h \
	%D%/traces/extrae.c %D%/traces/extrae.h \
	%D%/traces/formats.h \
	%D%/traces/objects.c %D%/traces/objects.h \
	%D%/traces/operations.c %D%/traces/operations.h \
	%D%/traces/paje.c \
	%D%/traces/paraver.c \
	%D%/traces/perfetto.c \
	%D%/traces/trace.c %D%/traces/trace.h \
	%D%/traces/window_operations.c
%C%_libobserve_la_CPPFLAGS = $(AM_CPPFLAGS) $(JANSSON_CFLAGS) $(OTF2_CFLAGS) \
	-DUTF8PROC_SONAME='"$(UTF8PROC_SONAME)"' \
	-DOTF2_SONAME='"$(OTF2_SONAME)"' -DPAGE_FROM_LIBDIR='"$(DATADIR_FROM_LIBDIR)/$(PACKAGE)/report"'
# A wide load of two fields that were just stored waits for every store before them.
%C%_libobserve_la_CFLAGS = $(AM_CFLAGS) -fno-tree-slp-vectorize
if HAVE_OTF2
%C%_libobserve_la_SOURCES += %D%/traces/otf2.c %D%/traces/otf2_library.h \
	%D%/traces/otf2_operations.c
else
%C%_libobserve_la_SOURCES += %D%/traces/otf2_absent.c
endif

reportdir = $(pkgdatadir)/report
dist_report_DATA = \
	%D%/report/page/charts.js \
	%D%/report/page/common.js \
	%D%/report/page/drawing.js \
	%D%/report/page/findings.js \
	%D%/report/page/page.css \
	%D%/report/page/page.html \
	%D%/report/page/rows.js \
	%D%/report/page/stories.js \
	%D%/report/page/tables.js \
	%D%/report/page/timeline.js \
	%D%/report/page/tips.js
