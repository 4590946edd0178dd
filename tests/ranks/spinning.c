/* Ranks that compute for ever. */
#include "expect.h"

#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

static volatile sig_atomic_t is_over;

static void spin(void)
{
    while (!is_over)
        continue;
}

static void last_aborts(void)
{
    if (rank == size - 1)
        MPI_Abort(MPI_COMM_WORLD, 9);
    spin();
}

static void first_errs(void)
{
    if (rank == 0) {
        sleep(1000);
        MPI_Send(NULL, 0, MPI_INT, size, 0, MPI_COMM_WORLD);
    }
    spin();
}

static void first_exits(void)
{
    if (rank == 0)
        exit(5);
    spin();
}

/* By a process that is outside the job, as it is made behind our back. */
static void have_job_signalled(void)
{
    const char *number = getenv("SIGNAL");

    EXPECT(number);
    if (syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) == 0)
        syscall(SYS_exit, syscall(SYS_kill, syscall(SYS_getppid), strtol(number, NULL, 10)));
}

static void signalled(void)
{
    sleep(rank);
    printf("whole %d\n", rank);
    sleep(size);
    printf("half %d", rank);
    if (rank == 0)
        let_others_run();
    have_job_signalled();
    spin();
}

static void end_spin(int number)
{
    is_over = number;
}

static void handled(void)
{
    signal(SIGTERM, end_spin);
    let_others_run();
    sleep(1 + rank);
    if (rank == 0)
        have_job_signalled();
    spin();
    printf("handled %d\n", rank);
}

PLAY_ONE_OF(SCENARIO(last_aborts), SCENARIO(first_errs), SCENARIO(first_exits), SCENARIO(signalled),
            SCENARIO(handled))
