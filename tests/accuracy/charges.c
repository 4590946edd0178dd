/* charges SCENARIO [SECONDS]: work that is charged by hand, so that its time is known. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern char **environ;

static void sample_blocks(void)
{
    for (int i = 0; i < 100; i++) {
        SMPI_SAMPLE_LOCAL(4, 0) /* steady */
        {
            smpi_execute_benched(6);
        }
        SMPI_SAMPLE_LOCAL(2, 0) /* uneven */
        {
            smpi_execute_benched(i % 2 ? 5 : 2.8);
        }
        SMPI_SAMPLE_LOCAL(1, 0) /* minor */
        {
            smpi_execute_benched(0.1);
        }
    }
}

/* Places within a page, which address space randomisation leaves alone. */
static void note_layout(void)
{
    FILE *file = fopen("layouts", "a");
    char *block = malloc(1 << 14);
    size_t environment = 0;

    for (char **variable = environ; *variable; variable++)
        environment += strlen(*variable);
    fprintf(file, "%zu %zu %zu %zu\n", environment, (size_t)__builtin_frame_address(0) % 4096,
            (size_t)block % 4096, (size_t)note_layout % 4096);
    fclose(file);
    free(block);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    if (strcmp(argv[1], "sample") == 0)
        sample_blocks();
    if (strcmp(argv[1], "layout") == 0)
        note_layout();
    if (strcmp(argv[1], "work") == 0)
        smpi_execute_benched(atof(argv[2]));
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    return strcmp(argv[1], "fail") == 0;
}
