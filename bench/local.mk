EXTRA_DIST += %D%/computing.c %D%/internals.c %D%/patterns.c %D%/run.py %D%/scaling.gnuplot
EXTRA_DIST += %D%/accuracy.py %D%/bursts.c %D%/clusters.py %D%/clusters.gnuplot %D%/held_out.py
CLEANFILES += scaling.svg scaling.txt

.PHONY: bench bench-accuracy bench-scale

bench: all tests/stage/stamp
	$(PYTHON) $(srcdir)/%D%/run.py "$(STAGE)$(prefix)" speed computing internals

bench-accuracy: all tests/stage/stamp
	$(PYTHON) $(srcdir)/%D%/accuracy.py "$(STAGE)$(prefix)" load bursts tracing sampling

# Needs gnuplot, and 12 GiB of memory.
bench-scale: all tests/stage/stamp
	$(PYTHON) $(srcdir)/%D%/run.py "$(STAGE)$(prefix)" scale
