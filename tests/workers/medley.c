/* medley -s SEED: random steps that use all kinds of a process's state. Prints what they come to.
 */
#include "../ranks/expect.h"

#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <unistd.h>

enum {
    STEPS = 400,
    WORDS = 512
};

unsigned long total;

static unsigned long outgoing[WORDS], incoming[WORDS];
static _Thread_local unsigned long own_total;
static _Thread_local unsigned long *own_pointer = &total;
static pthread_key_t key;
static int owner;

static void mix_in(unsigned long value)
{
    *own_pointer = (total ^ value) * 6364136223846793005UL + ++own_total;
}

static void compute(void)
{
    for (long rounds = random() % 20000; rounds > 0; rounds--) {
        mix_in((unsigned long)rounds);
        __asm__ volatile("" : : : "memory");
    }
}

static void use_heap(void)
{
    size_t count = 1 + (size_t)random() % 50000;
    unsigned char *block = malloc(count);

    EXPECT(block);
    memset(block, rank, count);
    let_others_run();
    mix_in(block[count / 2]);
    free(block);
}

static void exchange_globals(void)
{
    MPI_Request requests[2];

    for (int i = 0; i < WORDS; i++)
        outgoing[i] = total + (unsigned long)i;
    MPI_Irecv(incoming, WORDS, MPI_UNSIGNED_LONG, (rank + 1) % size, 0, MPI_COMM_WORLD, requests);
    MPI_Isend(outgoing, WORDS, MPI_UNSIGNED_LONG, (rank + size - 1) % size, 0, MPI_COMM_WORLD,
              requests + 1);
    compute();
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    mix_in(incoming[0] ^ incoming[WORDS - 1]);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI gives the type */
static void add(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)type;
    EXPECT(owner == rank && (intptr_t)pthread_getspecific(key) == rank + 1);
    for (int i = 0; i < *count; i++)
        ((unsigned long *)inout)[i] += ((unsigned long *)in)[i];
}

/* The operator runs in this rank's globals while it computes. */
static void reduce_meanwhile(void)
{
    unsigned long part = total;
    unsigned long sum = 0;
    MPI_Request request;
    MPI_Op op;

    MPI_Op_create(add, 1, &op);
    MPI_Iallreduce(&part, &sum, 1, MPI_UNSIGNED_LONG, op, MPI_COMM_WORLD, &request);
    compute();
    MPI_Wait(&request, MPI_STATUS_IGNORE); /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker) */
    MPI_Op_free(&op);
    mix_in(sum);
}

static void keep_modes(void)
{
    int mode = rank % 2 ? FE_UPWARD : FE_DOWNWARD;

    EXPECT(!fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT));
    fesetround(mode);
    errno = rank + 1;
    let_others_run();
    compute();
    EXPECT(errno == rank + 1);
    MPI_Wtime();
    EXPECT(fegetround() == mode);
    fesetround(FE_TONEAREST);
}

static void use_environment(void)
{
    char text[32];
    int found = 0;

    snprintf(text, sizeof text, "MEDLEY=%lu", total);
    setenv("MEDLEY", strchr(text, '=') + 1, 1);
    let_others_run();
    for (char **entry = environ; *entry; entry++)
        found += strcmp(*entry, text) == 0;
    EXPECT(found == 1);
}

static void use_plugin(void)
{
    void *library = dlopen("./plugin.so", RTLD_LAZY);
    unsigned long (*mix)(unsigned long) = NULL;
    Dl_info place;

    EXPECT(library);
    *(void **)&mix = dlsym(library, "plugin_mix");
    EXPECT(dlsym(RTLD_DEFAULT, "total") == &total);
    EXPECT(dladdr(*(void **)&mix, &place) && place.dli_saddr == *(void **)&mix);
    let_others_run();
    mix_in(mix(total));
    if (random() % 2)
        dlclose(library);
}

static void print(void)
{
    flockfile(stdout);
    /* Some of these arguments go on the stack. */
    printf("rank %d has %lu %d %d %d %d %d %g\n", rank, total, 1, 2, 3, 4, 5, strtod("0.5", NULL));
    funlockfile(stdout);
}

int main(int argc, char **argv)
{
    static void (*const steps[])(void) = {compute,    use_heap,        exchange_globals,
                                          keep_modes, use_environment, reduce_meanwhile,
                                          use_plugin, print,           let_others_run};

    join();
    EXPECT(getopt(argc, argv, "s:") == 's');
    let_others_run();
    EXPECT(optind == 3);

    unsigned seed = (unsigned)strtoul(optarg, NULL, 10);
    srandom(seed + (unsigned)rank);
    owner = rank;
    pthread_key_create(&key, NULL);
    pthread_setspecific(key, (void *)(intptr_t)(rank + 1));
    atexit(print);
    for (int step = 0; step < STEPS; step++)
        steps[(size_t)rand_r(&seed) % (sizeof steps / sizeof *steps)]();
    return MPI_Finalize();
}
