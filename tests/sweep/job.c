/*
 * job RUN SECONDS [TEXT]: the ranks share that many simulated seconds, and then all take one more.
 * It prints its text and its input. Files steer it: it waits while hold.RUN exists, and fails if
 * fail.RUN does. It adds its RUN to `started`, and then to `ended`.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static int is_marked(const char *mark, const char *run)
{
    char path[64];

    snprintf(path, sizeof path, "%s.%s", mark, run);
    return access(path, F_OK) == 0;
}

static void note(const char *journal, const char *run)
{
    FILE *file = fopen(journal, "a");

    if (!file || fprintf(file, "%s\n", run) < 0 || fclose(file) != 0)
        abort();
}

static void act(const char *run, const char *text)
{
    note("started", run);
    /* In real time, which the C library's sleeps do not take here. */
    while (is_marked("hold", run))
        syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = 10000000}, NULL);
    puts(text);
    for (int letter; (letter = getchar()) != EOF;)
        putchar(letter);
    note("ended", run);
    if (is_marked("fail", run))
        MPI_Abort(MPI_COMM_WORLD, 7);
}

int main(int argc, char **argv)
{
    int rank = 0;
    int size = 0;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (rank == 0)
        act(argv[1], argc > 3 ? argv[3] : "");
    sleep(strtol(argv[2], NULL, 10) / size + 1);
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Finalize();
}
