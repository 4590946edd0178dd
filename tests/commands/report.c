/* Rank 0 prints the job's size, then each argument: as it is, or what "hosts" or "$NAME" is. */
#include <mpi.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_hosts(int rank, int size)
{
    char name[MPI_MAX_PROCESSOR_NAME] = "";
    char(*names)[MPI_MAX_PROCESSOR_NAME] = calloc(rank == 0 ? size : 1, sizeof name);
    int length = 0;

    MPI_Get_processor_name(name, &length);
    MPI_Gather(name, sizeof name, MPI_CHAR, names, sizeof name, MPI_CHAR, 0, MPI_COMM_WORLD);
    for (int i = 0; rank == 0 && i < size; i++)
        printf("%s%c", names[i], i + 1 < size ? ' ' : '\n');
    free(names);
}

static void print_argument(const char *argument)
{
    const char *value = argument[0] == '$' ? getenv(argument + 1) : argument;

    printf("[%s]\n", value ? value : "unset");
}

int main(int argc, char **argv)
{
    int rank = 0;
    int size = 0;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (rank == 0)
        printf("size %d\n", size);
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "hosts") == 0)
            print_hosts(rank, size);
        else if (rank == 0)
            print_argument(argv[i]);
    }
    return MPI_Finalize();
}
