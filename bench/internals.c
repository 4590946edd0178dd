/* On 2 ranks: the real cost of matching, reducing, packing and measuring, each as a ratio. */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    FEW = 1000,
    MANY = 100000,
    DOUBLES = 1 << 17,
    TRIES = 20,
    BURSTS = 2000
};

static int rank;
static double *left, *right;
static MPI_Datatype rows;

/* The simulator stands in for clock_gettime(), so ask the kernel. */
static double real_seconds(void)
{
    struct timespec now;

    syscall(SYS_clock_gettime, CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Each message is wanted by the last entry of the queue. */
static double seconds_per_match(int count, int receives_first)
{
    MPI_Request *requests = calloc(count, sizeof *requests);
    double start = real_seconds();

    if (rank == receives_first)
        usleep(1000);
    for (int i = 0; i < count; i++) {
        if (rank == 0)
            MPI_Irecv(NULL, 0, MPI_INT, 1, i, MPI_COMM_WORLD, &requests[i]);
        else
            MPI_Isend(NULL, 0, MPI_INT, 0, count - 1 - i, MPI_COMM_WORLD, &requests[i]);
    }
    MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
    free(requests);
    return (real_seconds() - start) / count;
}

static void compare_queues(const char *name, int receives_first)
{
    double few = INFINITY;
    double many = INFINITY;

    for (int attempt = 0; attempt < 3; attempt++) {
        few = fmin(few, seconds_per_match(FEW, receives_first));
        many = fmin(many, seconds_per_match(MANY, receives_first));
    }
    if (rank == 0)
        printf("a message among %d %s, against among %d\t%.2f\n", MANY, name, FEW, many / few);
}

static void copy(void)
{
    memcpy(right, left, DOUBLES * sizeof *left);
}

static void add(void)
{
    MPI_Reduce_local(left, right, DOUBLES, MPI_DOUBLE, MPI_SUM);
}

static void pack(void)
{
    int position = 0;

    MPI_Pack(left, 1, rows, right, DOUBLES * sizeof *left, &position, MPI_COMM_WORLD);
}

/* One copy, and in registers: a counter in memory runs at a speed that depends on its address. */
static __attribute__((noinline)) void work(void)
{
    static volatile double value = 1;
    double next = value;

    for (int turn = 0; turn < 20000; turn++)
        next = 0.5 * next + 1;
    value = next;
}

static void compute_alone(void)
{
    for (int burst = 0; burst < 2 * BURSTS; burst++)
        work();
}

static void compute_together(void)
{
    for (int burst = 0; burst < BURSTS; burst++) {
        work();
        MPI_Sendrecv(NULL, 0, MPI_INT, 1 - rank, 0, NULL, 0, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
    }
}

static double best_seconds(void (*action)(void))
{
    double best = INFINITY;

    for (int attempt = 0; attempt < TRIES; attempt++) {
        double start = real_seconds();
        action();
        best = fmin(best, real_seconds() - start);
    }
    return best;
}

int main(void)
{
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    left = calloc(2 * (size_t)DOUBLES, sizeof *left);
    right = calloc(DOUBLES, sizeof *right);
    for (int i = 0; i < 2 * DOUBLES; i++)
        left[i] = i;
    MPI_Type_vector(DOUBLES / 16, 16, 32, MPI_DOUBLE, &rows);
    MPI_Type_commit(&rows);

    compare_queues("posted receives", 1);
    compare_queues("unexpected messages", 0);
    double together = best_seconds(compute_together);
    if (rank == 0) {
        printf("a sum of 1 MiB of doubles, against memcpy\t%.2f\n",
               best_seconds(add) / best_seconds(copy));
        printf("packing 1 MiB in rows of 128 bytes, against memcpy\t%.2f\n",
               best_seconds(pack) / best_seconds(copy));
        printf("computing between messages, against computing alone\t%.3f\n",
               together / best_seconds(compute_alone));
    }
    return MPI_Finalize();
}
