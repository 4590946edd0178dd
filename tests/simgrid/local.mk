SIMGRID_TESTS = %D%/algorithm_names.sh %D%/engine.sh %D%/same_collectives.sh \
	%D%/same_predictions.sh %D%/without_engine.sh
TESTS += $(SIMGRID_TESTS)
EXTRA_DIST += $(SIMGRID_TESTS) %D%/collective_times.c %D%/random_case.awk %D%/sites.xml
