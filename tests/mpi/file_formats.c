/*
 * Data representations, and the edges of views.
 * Ranks: 1
 */
#include "errors.h"

#include <stdint.h>

static MPI_File file;

static void expect_bytes(const void *wanted, size_t length)
{
    char found[64];
    FILE *raw = fopen("data.bin", "rb");

    EXPECT(raw && fread(found, 1, sizeof found, raw) == length);
    EXPECT(memcmp(found, wanted, length) == 0);
    fclose(raw);
}

static void start_afresh(MPI_Datatype etype, MPI_Datatype filetype, const char *datarep)
{
    EXPECT(MPI_File_set_size(file, 0) == MPI_SUCCESS);
    EXPECT(MPI_File_set_view(file, 0, etype, filetype, datarep, MPI_INFO_NULL) == MPI_SUCCESS);
}

/* A long takes four bytes, so the holes of a portable filetype shrink with it. */
static void external32(void)
{
    long data[4] = {1, -2, 0x01020304}, back[4] = {0};
    MPI_Datatype every_other;
    MPI_Aint extent = 0;
    MPI_Status status;
    int count = 0;

    MPI_Type_vector(2, 1, 2, MPI_LONG, &every_other);
    MPI_Type_commit(&every_other);
    start_afresh(MPI_LONG, every_other, "external32");
    MPI_File_get_type_extent(file, every_other, &extent);
    MPI_Type_free(&every_other);
    MPI_File_write(file, data, 3, MPI_LONG, MPI_STATUS_IGNORE);
    expect_bytes("\0\0\0\1\0\0\0\0\xff\xff\xff\xfe\1\2\3\4", 16);
    MPI_File_read_at(file, 0, back, 4, MPI_LONG, &status);
    MPI_Get_count(&status, MPI_LONG, &count);
    EXPECT(extent == 12 && count == 3 && memcmp(data, back, sizeof data) == 0);
}

static int one_byte(MPI_Datatype type, MPI_Aint *extent, void *state)
{
    (void)state;
    *extent = 1;
    return type == MPI_INT ? MPI_SUCCESS : MPI_ERR_TYPE;
}

static int to_digits(void *memory, MPI_Datatype type, int count, void *digits, MPI_Offset first,
                     void *state)
{
    (void)type, (void)state;
    for (int i = 0; i < count; i++)
        ((char *)digits)[i] = (char)('0' + ((int *)memory)[first + i]);
    return MPI_SUCCESS;
}

static int from_digits(void *memory, MPI_Datatype type, int count, void *digits, MPI_Offset first,
                       void *state)
{
    (void)type, (void)state;
    for (int i = 0; i < count; i++)
        ((int *)memory)[first + i] = ((char *)digits)[i] - '0';
    return MPI_SUCCESS;
}

static void registered(void)
{
    int data[] = {3, 1, 4}, back[3] = {0}, count = 0;
    MPI_Status status;

    EXPECT(MPI_Register_datarep("digits", from_digits, to_digits, one_byte, NULL) == MPI_SUCCESS);
    EXPECT_ERROR(MPI_ERR_DUP_DATAREP, MPI_Register_datarep("digits", NULL, NULL, one_byte, NULL));
    start_afresh(MPI_INT, MPI_INT, "digits");
    MPI_File_write(file, data, 3, MPI_INT, MPI_STATUS_IGNORE);
    expect_bytes("314", 3);
    MPI_File_read_at(file, 1, back, 3, MPI_INT, &status);
    MPI_Get_count(&status, MPI_INT, &count);
    EXPECT(count == 2 && back[0] == 1 && back[1] == 4 && back[2] == 0);
    EXPECT_ERROR(MPI_ERR_CONVERSION, MPI_File_write(file, data, 1, MPI_FLOAT, &status));
    EXPECT_ERROR(MPI_ERR_UNSUPPORTED_DATAREP,
                 MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "roman", MPI_INFO_NULL));
}

static void holes_and_the_end(void)
{
    char text[16] = {0};
    MPI_Datatype spaced;
    MPI_Offset position = 0;
    MPI_Status status;
    int count = 0;

    start_afresh(MPI_CHAR, MPI_CHAR, "native");
    MPI_File_write(file, "..........", 10, MPI_CHAR, MPI_STATUS_IGNORE);
    MPI_Type_create_resized(MPI_CHAR, 0, 2, &spaced);
    MPI_Type_commit(&spaced);
    MPI_File_set_view(file, 1, MPI_CHAR, spaced, "native", MPI_INFO_NULL);
    MPI_Type_free(&spaced);
    MPI_File_write(file, "abcdefghi", 9, MPI_CHAR, MPI_STATUS_IGNORE);
#ifndef MPICH /* which does not zero the holes, and need not */
    expect_bytes(".a.b.c.d.e\0f\0g\0h\0i", 18);
#endif
    MPI_File_read_at(file, 2, text, 15, MPI_CHAR, &status);
    MPI_Get_count(&status, MPI_CHAR, &count);
    EXPECT(strcmp(text, "cdefghi") == 0);
#ifndef MPICH /* which counts what lies beyond the end of the file */
    EXPECT(count == 7);
#endif
    MPI_File_seek(file, -1, MPI_SEEK_END);
    MPI_File_get_position(file, &position);
    EXPECT(position == 8);
#ifndef MPICH /* which aborts */
    EXPECT_ERROR(MPI_ERR_ARG, MPI_File_write_at(file, INT64_MAX - 5, text, 1, MPI_CHAR, &status));
#endif
    EXPECT_ERROR(MPI_ERR_IO, MPI_File_read_all_end(file, text, &status));
}

int main(void)
{
    join();
    MPI_File_open(MPI_COMM_SELF, "data.bin",
                  MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
#ifndef MPICH /* whose external32 has a long of eight bytes, and which registers no conversions */
    external32();
    registered();
#endif
    holes_and_the_end();
    MPI_File_close(&file);
    return MPI_Finalize();
}
