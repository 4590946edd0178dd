SWEEP_TESTS = %D%/grid.sh %D%/queue.sh %D%/resume.sh %D%/slurm.sh
TESTS += $(SWEEP_TESTS)
EXTRA_DIST += $(SWEEP_TESTS) %D%/common.sh %D%/job.c %D%/localhost.c %D%/slurm_cluster.sh
