TESTS += %D%/same_predictions.sh
EXTRA_DIST += %D%/same_predictions.sh %D%/sites.xml
