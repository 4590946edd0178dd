noinst_LTLIBRARIES += %D%/libcompute.la
%C%_libcompute_la_SOURCES = \
	%D%/burst.c %D%/burst.h \
	%D%/declared.c \
	%D%/glance.c %D%/glance.h \
	%D%/layout.c %D%/layout.h \
	%D%/slices.c %D%/slices.h \
	%D%/fitting/arguments.c %D%/fitting/arguments.h \
	%D%/fitting/audit.c %D%/fitting/audit.h \
	%D%/fitting/cells.c %D%/fitting/cells.h \
	%D%/fitting/company.c %D%/fitting/company.h \
	%D%/fitting/curve.c %D%/fitting/curve.h \
	%D%/fitting/fit.c %D%/fitting/fit.h \
	%D%/fitting/form.c %D%/fitting/form.h \
	%D%/fitting/selection.c %D%/fitting/selection.h \
	%D%/fitting/spread.c %D%/fitting/spread.h \
	%D%/fitting/table.c %D%/fitting/table.h \
	%D%/folding/fold.c %D%/folding/fold.h \
	%D%/folding/ranges.c %D%/folding/ranges.h \
	%D%/folding/shared.c \
	%D%/functions/blas.c %D%/functions/blas.h \
	%D%/functions/code.c %D%/functions/code.h \
	%D%/functions/costs_file.h \
	%D%/functions/costs_read.c \
	%D%/functions/costs_write.c \
	%D%/functions/function.h \
	%D%/functions/liveness.c %D%/functions/liveness.h \
	%D%/functions/matrix.c %D%/functions/matrix.h \
	%D%/functions/prototype.c %D%/functions/prototype.h \
	%D%/functions/reach.c %D%/functions/reach.h \
	%D%/functions/requests.c %D%/functions/requests.h \
	%D%/functions/results.c %D%/functions/results.h \
	%D%/functions/sampled.c %D%/functions/sampled.h \
	%D%/functions/saved.c %D%/functions/saved.h \
	%D%/functions/signature.c %D%/functions/signature.h \
	%D%/functions/skipping.c %D%/functions/skipping.h \
	%D%/functions/summary.c %D%/functions/summary.h \
	%D%/intercept/calls.c %D%/intercept/calls.h \
	%D%/intercept/gate.c %D%/intercept/gate.h \
	%D%/intercept/intercept.c %D%/intercept/intercept.h \
	%D%/intercept/names.c %D%/intercept/names.h \
	%D%/intercept/replicas.c %D%/intercept/replicas.h \
	%D%/intercept/patch.c %D%/intercept/patch.h \
	%D%/intercept/symbols.c %D%/intercept/symbols.h \
	%D%/intercept/crossing.h %D%/intercept/instructions.h \
	%D%/pace/backing.c %D%/pace/backing.h \
	%D%/pace/beats.c %D%/pace/beats.h \
	%D%/pace/coldness.c %D%/pace/coldness.h \
	%D%/pace/fragments.c %D%/pace/fragments.h \
	%D%/pace/gauge.c %D%/pace/gauge.h \
	%D%/pace/interrupts.c %D%/pace/interrupts.h \
	%D%/pace/pace.c %D%/pace/pace.h \
	%D%/pace/ratios.c %D%/pace/ratios.h \
	%D%/pace/states.c %D%/pace/states.h \
	%D%/pace/stopwatch.c %D%/pace/stopwatch.h \
	%D%/polling/footprint.c %D%/polling/footprint.h \
	%D%/polling/look.c %D%/polling/look.h \
	%D%/polling/looking.h \
	%D%/polling/loops.c %D%/polling/loops.h \
	%D%/polling/stepper.h \
	%D%/polling/study.c %D%/polling/study.h \
	%D%/sampling/drift.c %D%/sampling/drift.h \
	%D%/sampling/report.c %D%/sampling/report.h \
	%D%/sampling/sample.c %D%/sampling/sample.h \
	%D%/sampling/statistics.h \
	%D%/spins/spins.c %D%/spins/spins.h \
	%D%/spins/stores.c %D%/spins/stores.h \
	%D%/spins/traps.c %D%/spins/traps.h \
	%D%/spins/waits.c %D%/spins/waits.h \
	%D%/traffic/allotment.h %D%/traffic/probe.h %D%/traffic/reuse.h %D%/traffic/tally.h \
	%D%/traffic/rates.c %D%/traffic/rates.h \
	%D%/traffic/traffic.c %D%/traffic/traffic.h \
	%D%/traffic/unseen.c %D%/traffic/unseen.h \
	%D%/warming/allowance.c %D%/warming/allowance.h \
	%D%/warming/blocks.c %D%/warming/blocks.h \
	%D%/warming/comparison.c %D%/warming/comparison.h \
	%D%/warming/early.c %D%/warming/early.h \
	%D%/warming/extents.c %D%/warming/extents.h \
	%D%/warming/holdings.c %D%/warming/holdings.h \
	%D%/warming/spot_checks.c %D%/warming/spot_checks.h \
	%D%/warming/trial.c %D%/warming/trial.h \
	%D%/warming/visits.c %D%/warming/visits.h \
	%D%/warming/warming.c %D%/warming/warming.h \
	%D%/warming/working_set.h
%C%_libcompute_la_CPPFLAGS = $(AM_CPPFLAGS) -DZYDIS_SONAME='"$(ZYDIS_SONAME)"'
if HAVE_ZYDIS
%C%_libcompute_la_SOURCES += %D%/decoder.c %D%/decoder.h %D%/polling/stepper.c \
	%D%/preview/cache_lines.c %D%/preview/cache_lines.h \
	%D%/preview/execution.c %D%/preview/execution.h \
	%D%/preview/processor.c %D%/preview/processor.h \
	%D%/preview/guard.c %D%/preview/guard.h \
	%D%/preview/overlay.c %D%/preview/overlay.h \
	%D%/preview/preview.c %D%/preview/preview.h \
	%D%/preview/decoded.c %D%/preview/decoded.h \
	%D%/preview/thunks.c %D%/preview/thunks.h \
	%D%/traffic/probe.c %D%/traffic/reuse.c %D%/traffic/watch.c %D%/traffic/watch.h \
	%D%/warming/working_set.c \
	%D%/intercept/instructions.c
else
%C%_libcompute_la_SOURCES += %D%/polling/stepper_absent.c %D%/traffic/probe_absent.c \
	%D%/intercept/instructions_absent.c %D%/warming/working_set_absent.c
endif

smpiinclude_HEADERS += \
	include/smpi/smpi.h \
	include/smpi/smpi_extensions.h \
	include/smpi/smpi_portable.h
