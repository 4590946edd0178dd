/* kernels NAME BYTES SWEEPS: each rank works through that many bytes of its own. */
#include "../ranks/expect.h"

#include <stdint.h>

/* A sanitizer would add arrays of its own, and calls. */
#define KERNEL __attribute__((noinline, no_sanitize("address", "undefined")))

enum {
    NUMBERS_IN_A_LINE = 8
};

/* Of the random numbers. */
static const uint64_t MULTIPLIER = 6364136223846793005U;

static volatile double sink;
static uint32_t *indices;

static KERNEL void add(double *target, const double *source, size_t count)
{
    for (size_t i = 0; i < count; i++)
        target[i] += 3 * source[i];
}

static void stream(double *data, size_t count)
{
    add(data, data + count / 2, count / 2);
}

/* The same in bursts of some 10 us. */
static void polling_stream(double *data, size_t count)
{
    const size_t piece = 10000;
    int has_message = 0;

    for (size_t i = 0; i + piece <= count / 2; i += piece) {
        add(data + i, data + count / 2 + i, piece);
        MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &has_message, MPI_STATUS_IGNORE);
    }
}

/* The same in blocks of 20 KB, out of order. */
static void blocks(double *data, size_t count)
{
    const size_t block = 2500;
    const size_t prime = 7919;
    size_t block_count = count / 2 / block;

    for (size_t i = 0; i < block_count; i++) {
        double *start = data + i * prime % block_count * block;

        add(start, start + count / 2, block);
    }
}

/* Reads one half five times, in planes of 50 KB, and writes the other. */
static KERNEL void stencil(double *data, size_t count)
{
    const size_t plane = 6250;
    double *result = data + count / 2;

    for (size_t i = 2 * plane; i < count / 2 - 2 * plane; i++)
        result[i] =
            data[i - 2 * plane] + data[i - plane] + data[i] + data[i + plane] + data[i + 2 * plane];
}

/* Reads as many lines as there are, at random. */
static KERNEL void gather(double *data, size_t count)
{
    double sum = 0;

    for (size_t i = 0; i < count / NUMBERS_IN_A_LINE; i++)
        sum += data[indices[i]];
    sink = sum;
}

/* Changes as many. */
static KERNEL void update(double *data, size_t count)
{
    uint64_t state = 1;

    for (size_t i = 0; i < count / NUMBERS_IN_A_LINE; i++) {
        state = state * MULTIPLIER + 1;
        data[(state >> 32) * count >> 32] += 1;
    }
}

/* The same, where floating point gives the place. */
static KERNEL void deposit(double *data, size_t count)
{
    double position = 0;

    for (size_t i = 0; i < count / NUMBERS_IN_A_LINE; i++) {
        position += 0.6180339887;
        position -= position >= 1 ? 1 : 0;
        data[(size_t)(position * (double)count)] += 1;
    }
}

/* Reads one number of every fourth line. */
static KERNEL void stride(double *data, size_t count)
{
    double sum = 0;

    for (size_t i = 0; i < count; i += (size_t)4 * NUMBERS_IN_A_LINE)
        sum += data[i];
    sink = sum;
}

/* From one half to the other. */
static KERNEL void transposition(double *data, size_t count)
{
    const size_t columns = 1000;
    size_t rows = count / 2 / columns;
    double *result = data + count / 2;

    for (size_t column = 0; column < columns; column++)
        for (size_t row = 0; row < rows; row++)
            result[column * rows + row] = data[row * columns + column];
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

static const struct kernel {
    const char *name;
    void (*sweep)(double *data, size_t count);
} kernels[] = {SCENARIO(stream),    SCENARIO(polling_stream), SCENARIO(blocks),
               SCENARIO(stencil),   SCENARIO(gather),         SCENARIO(update),
               SCENARIO(deposit),   SCENARIO(stride),         SCENARIO(transposition),
               SCENARIO(arithmetic)};

static double *make_data(size_t count)
{
    double *data = calloc(count, sizeof *data);
    uint64_t state = 1;

    indices = calloc(count / NUMBERS_IN_A_LINE, sizeof *indices);
    for (size_t i = 0; i < count; i++)
        data[i] = 1;
    for (size_t i = 0; i < count / NUMBERS_IN_A_LINE; i++) {
        state = state * MULTIPLIER + 1;
        indices[i] = (uint32_t)((state >> 32) * count >> 32);
    }
    return data;
}

int main(int argc, char **argv)
{
    join();
    if (argc != 4) {
        declared();
        return MPI_Finalize();
    }

    const struct kernel *kernel = kernels;
    size_t count = (size_t)strtol(argv[2], NULL, 10) / sizeof(double);
    long sweeps = strtol(argv[3], NULL, 10);

    while (strcmp(kernel->name, argv[1]) != 0)
        EXPECT(++kernel < kernels + sizeof kernels / sizeof *kernels);
    smpi_bench_end();
    double *data = make_data(count);
    smpi_bench_begin();
    let_others_run();
    for (long sweep = 0; sweep < sweeps; sweep++)
        kernel->sweep(data, count);
    let_others_run();
    smpi_bench_end();
    free(data);
    free(indices);
    return MPI_Finalize();
}
