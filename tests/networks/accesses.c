/* accesses ACTION:FILE:BYTES...: each rank writes (w) or reads (r) its own part, or deletes (d). */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void act(char action, const char *name, int bytes, int rank)
{
    int mode = MPI_MODE_CREATE | MPI_MODE_RDWR | (action == 'd' ? MPI_MODE_DELETE_ON_CLOSE : 0);
    MPI_Offset offset = (MPI_Offset)rank * bytes;
    char *data = calloc(bytes + 1, 1);
    MPI_File file;
    int error = MPI_File_open(MPI_COMM_SELF, name, mode, MPI_INFO_NULL, &file);
    double start = MPI_Wtime();

    if (action == 'w')
        error = MPI_File_write_at(file, offset, data, bytes, MPI_BYTE, MPI_STATUS_IGNORE);
    if (action == 'r')
        error = MPI_File_read_at(file, offset, data, bytes, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_Error_class(error, &error);
    if (error)
        puts(error == MPI_ERR_NO_SPACE ? "full" : "failed");
    else
        printf("%.2f\n", MPI_Wtime() - start);
    MPI_File_close(&file);
    free(data);
}

int main(int argc, char **argv)
{
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 1; i < argc; i++) {
        char *colon = strrchr(argv[i], ':');
        *colon = '\0';
        act(argv[i][0], argv[i] + 2, (int)strtol(colon + 1, NULL, 10), rank);
    }
    return MPI_Finalize();
}
