SIMGRID_TESTS = %D%/engine.sh %D%/same_predictions.sh
TESTS += $(SIMGRID_TESTS)
EXTRA_DIST += $(SIMGRID_TESTS) %D%/random_case.awk %D%/sites.xml
