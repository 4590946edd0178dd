/* kernels NAME BYTES SWEEPS: each rank works through that many bytes of its own. */
#include "../ranks/expect.h"

static volatile double sink;

/* A sanitizer would add arrays of its own, and calls. */
__attribute__((noinline, no_sanitize("address", "undefined"))) static void stream(double *data,
                                                                                  size_t count)
{
    for (size_t i = 0; i < count / 2; i++)
        data[i] += 3 * data[count / 2 + i];
}

static void arithmetic(double *data, size_t count)
{
    double value = data[0];

    for (size_t i = 0; i < count / 2; i++)
        value = value * 0.5 + 1;
    sink = value;
}

/* Rank r's lasts r + 1 milliseconds. */
static void declared(void)
{
    smpi_execute_benched(1e-3 * (rank + 1));
}

int main(int argc, char **argv)
{
    join();
    if (argc != 4) {
        declared();
        return MPI_Finalize();
    }

    size_t count = (size_t)strtol(argv[2], NULL, 10) / sizeof(double);
    long sweeps = strtol(argv[3], NULL, 10);

    smpi_bench_end();
    double *data = calloc(count, sizeof *data);
    for (size_t i = 0; i < count; i++)
        data[i] = 1;
    smpi_bench_begin();
    let_others_run();
    for (long sweep = 0; sweep < sweeps; sweep++)
        (strcmp(argv[1], "stream") == 0 ? stream : arithmetic)(data, count);
    let_others_run();
    smpi_bench_end();
    free(data);
    return MPI_Finalize();
}
