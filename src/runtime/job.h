/* The job, from its settings to its last line. */
#ifndef ORRERY_RUNTIME_JOB_H
#define ORRERY_RUNTIME_JOB_H

typedef int main_function(int argc, char **argv, char **environment);

/* Runs `main` once for each rank, and exits. */
_Noreturn void job_run(main_function *main, int argc, char **argv);

#endif
