/* Scenarios for jobs with workers. */
#include "../ranks/expect.h"

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static volatile unsigned long sink;

static __attribute__((noinline)) void work(long rounds)
{
    while (rounds-- > 0)
        sink = sink * 3 + 1;
}

static void nothing(void)
{
    let_others_run();
}

static void idle(void)
{
}

static void computes(void)
{
    for (int step = 0; step < 40; step++) {
        work(1000000);
        let_others_run();
    }
}

/* Mostly under the allocator's lock, which the handler of a timer's tick must not ask for. */
static void allocates(void)
{
    for (int step = 0; step < 4; step++) {
        for (int i = 0; i < 20000; i++) {
            void *volatile block = malloc(2000);
            free(block);
        }
        let_others_run();
    }
}

/* One long burst, in 4 MiB. */
static void sweeps_once(void)
{
    enum {
        BYTES = 4 << 20
    };
    volatile char *block = malloc(BYTES);

    for (int sweep = 0; sweep < 200; sweep++)
        for (int i = 0; i < BYTES; i++)
            block[i] = 1;
    free((char *)block);
    let_others_run();
}

static bool is_in_memory(const char *byte)
{
    unsigned char state = 0;

    EXPECT(mincore((void *)((uintptr_t)byte & -(uintptr_t)getpagesize()), 1, &state) == 0);
    return state & 1;
}

/* A block of a late step has its pages before the program touches it. */
static void grows_heap(void)
{
    enum {
        STEPS = 16,
        USED = 32 << 20,
        BYTES = 256 << 10
    };
    char *volatile used = memset(malloc(USED), 1, USED);
    char *blocks[STEPS];

    for (int step = 0; step < STEPS; step++) {
        blocks[step] = malloc(BYTES);
        work(100000);
        let_others_run();
    }
    EXPECT(is_in_memory(blocks[STEPS - 1] + BYTES / 2));
    for (int step = 0; step < STEPS; step++)
        free(blocks[step]);
    free(used);
}

static void folds(void)
{
    SMPI_SHARED_FREE(SMPI_SHARED_MALLOC(1 << 22));
}

/* A call of the C library would take the rank to the simulation's thread. */
static long kernel_thread(void)
{
    long result = SYS_gettid;

#ifdef __x86_64__
    __asm__ volatile("syscall" : "+a"(result) : : "rcx", "r11");
#endif
    return result;
}

static void uses_several_threads(void)
{
    long extremes[2] = {0, 0};

    for (int step = 0; extremes[0] == -extremes[1]; step++) {
        EXPECT(step < 10000);
        /* The call takes it home, and it must go away again. */
        work(strtol("200000", NULL, 10));
        extremes[0] = kernel_thread();
        extremes[1] = -extremes[0];
        MPI_Allreduce(MPI_IN_PLACE, extremes, 2, MPI_LONG, MPI_MAX, MPI_COMM_WORLD);
    }
}

/* Bursts are mostly long, so they make promises, and now and then one breaks its promise. */
static void messages_keep_their_order(void)
{
    enum {
        TASKS = 60
    };
    double latest = 0;
    double before = 0;
    double after = 0;
    MPI_Status status;

    srandom((unsigned)rank);
    for (int task = 0; rank > 0 && task < TASKS; task++) {
        work(random() % 16 ? 20000 + random() % 50000 : 0);
        before = MPI_Wtime();
        MPI_Send(&before, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
        after = MPI_Wtime();
        MPI_Ssend(&after, 1, MPI_DOUBLE, 0, 1, MPI_COMM_WORLD);
    }
    for (int task = 0; rank == 0 && task < TASKS * (size - 1); task++) {
        MPI_Recv(&before, 1, MPI_DOUBLE, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &status);
        MPI_Recv(&after, 1, MPI_DOUBLE, status.MPI_SOURCE, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        EXPECT(after >= latest && MPI_Wtime() >= before);
        latest = fmax(latest, before);
    }
}

static char *page;
static int faults;

static void unprotect(int number)
{
    (void)number;
    faults++;
    mprotect(page, 1, PROT_READ | PROT_WRITE); /* NOLINT(bugprone-signal-handler) */
}

static void handles_faults(void)
{
    page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (rank % 2)
        signal(SIGSEGV, unprotect);
    for (int step = 0; step < 3; step++) {
        mprotect(page, 1, PROT_NONE);
        let_others_run();
        work(10000);
        if (rank % 2)
            *(volatile char *)page = 1;
    }
    EXPECT(faults == (rank % 2 ? 3 : 0));
}

static void reads_input(void)
{
    for (long wanted = 11; wanted <= 33; wanted += 11) {
        char line[16] = "";

        let_others_run();
        work(10000);
        EXPECT((fgets(line, sizeof line, stdin) != NULL) == (rank == 0));
        EXPECT(rank > 0 || strtol(line, NULL, 10) == wanted);
    }
}

static double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

/* All compute at once, so the host's two cores are busy until the end, but for the last rank's. */
static void shares_two_cores(void)
{
    double own[2];
    double sum = 0;
    double most[2];

    computes();
    own[0] = cpu_seconds();
    own[1] = MPI_Wtime();
    MPI_Allreduce(own, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    MPI_Allreduce(own, most, 2, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    EXPECT(most[1] > 0.99 * sum / 2 && most[1] < 0.75 * sum);
}

static void crashes(void)
{
    volatile char *nowhere = (volatile char *)(intptr_t)rank;

    let_others_run();
    work(10000);
    if (rank == 2)
        *nowhere = 1; /* crash */
    let_others_run();
}

static void aborts_beside_endless_loops(void)
{
    if (rank == 2) {
        usleep(20000);
        MPI_Abort(MPI_COMM_WORLD, 7);
    }
    MPI_Wtime();
    for (;;)
        work(1000);
}

PLAY_ONE_OF(SCENARIO(nothing), SCENARIO(idle), SCENARIO(computes), SCENARIO(allocates),
            SCENARIO(sweeps_once), SCENARIO(grows_heap), SCENARIO(folds),
            SCENARIO(uses_several_threads), SCENARIO(messages_keep_their_order),
            SCENARIO(handles_faults), SCENARIO(reads_input), SCENARIO(shares_two_cores),
            SCENARIO(crashes), SCENARIO(aborts_beside_endless_loops))
