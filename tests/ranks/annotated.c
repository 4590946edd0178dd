/* Uses every annotation, as C or C++, and prints what a real MPI would. */
#include <smpi_portable.h>
#include <stdio.h>

static void *identity(void *pointer)
{
    return pointer;
}

int main(int argc, char **argv)
{
    const size_t offsets[] = {0, 8};
    int sum = 0;

    MPI_Init(&argc, &argv);
    SMPI_SHARED_FREE(SMPI_SHARED_MALLOC(16));
    SMPI_SHARED_FREE(SMPI_PARTIAL_SHARED_MALLOC(16, offsets, 1));
    smpi_bench_end();
    smpi_execute_flops(1);
    smpi_bench_begin();
    SMPI_SAMPLE_LOCAL(int i = 1, i <= 4, i++, 10, -1) sum += i;
    SMPI_SAMPLE_GLOBAL_TAG(int i = 1, i <= 4, i++, 10, -1, "tag") sum += i;
    SMPI_SAMPLE_GLOBAL(10, -1) sum += 100;
    SMPI_SAMPLE_LOCAL_TAG(10, 0.5, "tag") sum += 100;
    SMPI_SAMPLE_FLOPS(1e6) sum += 1000;
    SMPI_SAMPLE_DELAY(1) sum += 1000;
    printf("%d\n", *(int *)SMPI_SHARED_CALL(identity, "key", &sum));
    return MPI_Finalize();
}
