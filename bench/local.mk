EXTRA_DIST += %D%/internals.c %D%/patterns.c %D%/run.py %D%/scaling.gnuplot
CLEANFILES += scaling.svg scaling.txt

.PHONY: bench bench-scale

bench: all tests/stage/stamp
	$(PYTHON) $(srcdir)/%D%/run.py "$(STAGE)$(prefix)" speed internals

# Needs gnuplot, and 12 GiB of memory.
bench-scale: all tests/stage/stamp
	$(PYTHON) $(srcdir)/%D%/run.py "$(STAGE)$(prefix)" scale
