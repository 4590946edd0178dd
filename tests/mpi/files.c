/*
 * MPI-IO, checked against the bytes that stdio finds in the file.
 * Ranks: 3 1 4
 */
#include "../ranks/expect.h"

#include <unistd.h>

#define NAME "data.bin"

enum {
    MANY = 300000 /* ints: more than one stage and one window */
};

static MPI_File create(void)
{
    MPI_File file = MPI_FILE_NULL;
    int amode = MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE;

    EXPECT(MPI_File_open(MPI_COMM_WORLD, NAME, amode, MPI_INFO_NULL, &file) == 0);
    MPI_File_set_errhandler(file, MPI_ERRORS_ARE_FATAL);
    return file;
}

static void settle(MPI_File file)
{
    MPI_File_sync(file);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_File_sync(file);
}

static void remove_by_closing(MPI_File file)
{
    MPI_File_close(&file);
    MPI_Barrier(MPI_COMM_WORLD);
    EXPECT(file == MPI_FILE_NULL && access(NAME, F_OK) != 0);
    MPI_Barrier(MPI_COMM_WORLD);
}

/* After `skip` bytes, the file holds the ints 0 to count - 1 and no more. */
static void expect_counting(MPI_File file, long skip, int count)
{
    int value = -1;

    settle(file);
    FILE *raw = fopen(NAME, "rb");

    EXPECT(raw && fseek(raw, skip, SEEK_SET) == 0);
    for (int i = 0; i < count; i++)
        EXPECT(fread(&value, sizeof value, 1, raw) == 1 && value == i);
    EXPECT(fgetc(raw) == EOF);
    fclose(raw);
    MPI_Barrier(MPI_COMM_WORLD);
}

static int count_of(const MPI_Status *status)
{
    int count = -1;

    MPI_Get_count(status, MPI_INT, &count);
    return count;
}

static MPI_Datatype spaced_int(int spacing)
{
    MPI_Datatype type = MPI_DATATYPE_NULL;

    MPI_Type_create_resized(MPI_INT, 0, spacing * (MPI_Aint)sizeof(int), &type);
    MPI_Type_commit(&type);
    return type;
}

static void interleaved_views(void)
{
    static int data[MANY][2];
    MPI_File file = create();
    MPI_Datatype in_file = spaced_int(size), in_memory = spaced_int(2);
    MPI_Offset offset = 0;
    MPI_Status status;

    for (int i = 0; i < MANY; i++)
        data[i][0] = i * size + rank;
    MPI_File_set_view(file, 10 + 4L * rank, MPI_INT, in_file, "native", MPI_INFO_NULL);
    MPI_File_write_all(file, data, MANY, in_memory, &status);
    EXPECT(count_of(&status) == MANY);
    expect_counting(file, 10, MANY * size);

    MPI_File_get_position(file, &offset);
    EXPECT(offset == MANY);
    MPI_File_get_byte_offset(file, 5, &offset);
    EXPECT(offset == 10 + 4 * (5 * size + rank));
    MPI_File_read_at_all_begin(file, 1, &data[0][1], MANY - 1, in_memory);
    MPI_File_read_at_all_end(file, &data[0][1], &status);
    for (int i = 0; i < MANY - 1; i++)
        EXPECT(data[i][1] == data[i + 1][0]);
    MPI_Type_free(&in_file);
    MPI_Type_free(&in_memory);
    remove_by_closing(file);
}

static void shared_pointer(void)
{
    MPI_File file = create();
    int data[8], first = rank * (rank + 1) / 2, total = size * (size + 1) / 2, sum = 0;
    MPI_Offset position = 0;

    for (int i = 0; i <= rank; i++)
        data[i] = first + i;
    MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
    MPI_File_write_ordered(file, data, rank + 1, MPI_INT, MPI_STATUS_IGNORE);
    expect_counting(file, 0, total);
    MPI_File_get_position_shared(file, &position);
    EXPECT(position == total);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_File_seek_shared(file, -size, MPI_SEEK_END);
    MPI_File_read_shared(file, data, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_Allreduce(data, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    EXPECT(sum == size * total - total);
    remove_by_closing(file);
}

static void sizes_and_the_end(void)
{
    MPI_File file = create();
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Offset bytes = 0;
    MPI_Status status;
    int data[4] = {-1, -1, -1, -1};

    MPI_File_iwrite_at(file, 4L * rank, &rank, 1, MPI_INT, &request);
    MPI_Wait(&request, &status);
    expect_counting(file, 0, size);
    MPI_File_seek(file, -4, MPI_SEEK_END);
    MPI_File_read(file, data, 4, MPI_INT, &status);
    EXPECT(count_of(&status) == 1 && data[0] == size - 1 && data[1] == -1);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_File_set_size(file, 4);
    expect_counting(file, 0, 1);
    MPI_File_preallocate(file, 1000);
    settle(file);
    MPI_File_get_size(file, &bytes);
    EXPECT(bytes == 1000);
    remove_by_closing(file);
}

static int class_of(int code)
{
    int found = 0;

    MPI_Error_class(code, &found);
    return found;
}

#define EXPECT_CLASS(code, wanted) EXPECT(class_of(code) == (wanted))

static void refusals(void)
{
    MPI_File file = create(), other = MPI_FILE_NULL;
    int amode = MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_WRONLY;

    EXPECT_CLASS(MPI_File_open(MPI_COMM_WORLD, NAME, amode, MPI_INFO_NULL, &other),
                 MPI_ERR_FILE_EXISTS);
    EXPECT_CLASS(MPI_File_open(MPI_COMM_WORLD, "absent", MPI_MODE_RDONLY, MPI_INFO_NULL, &other),
                 MPI_ERR_NO_SUCH_FILE);
    EXPECT_CLASS(MPI_File_open(MPI_COMM_WORLD, NAME, MPI_MODE_CREATE, MPI_INFO_NULL, &other),
                 MPI_ERR_AMODE);
    EXPECT_CLASS(MPI_File_delete("absent", MPI_INFO_NULL), MPI_ERR_NO_SUCH_FILE);
    MPI_File_open(MPI_COMM_WORLD, NAME, MPI_MODE_RDONLY, MPI_INFO_NULL, &other);
    EXPECT_CLASS(MPI_File_write(other, &rank, 1, MPI_INT, MPI_STATUS_IGNORE), MPI_ERR_READ_ONLY);
    EXPECT_CLASS(MPI_File_seek(other, -1, MPI_SEEK_SET), MPI_ERR_ARG);
    MPI_File_close(&other);
    EXPECT_CLASS(MPI_File_get_amode(other, &amode), MPI_ERR_FILE);
    remove_by_closing(file);
}

int main(void)
{
    join();
    interleaved_views();
    shared_pointer();
    sizes_and_the_end();
    refusals();
    return MPI_Finalize();
}
