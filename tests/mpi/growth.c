/*
 * Objects that grow one step at a time, to sizes at which quadratic time or memory would not end,
 * and at which recursion would overflow these stacks.
 * Ranks: 1
 * Options: --cfg=contexts/stack-size:256
 */
#include "errors.h"

#include <stdbool.h>
#include <stdint.h>

#ifdef MPICH /* which recurses on deep types, and crashes in external32 on a struct */
#define MANY 500
#define REPRESENTATION "native"
#else
#define MANY 100000
#define REPRESENTATION "external32"
#endif

/* Member i lies in cell i. Its type follows no short period, so that runs do not fuse. */
static bool is_short(int member)
{
    return __builtin_parity(member);
}

static MPI_Datatype add_member(MPI_Datatype whole, int member, bool in_front)
{
    MPI_Datatype types[2], longer;
    MPI_Aint places[2];

    types[in_front] = whole;
    places[in_front] = 0;
    types[!in_front] = is_short(member) ? MPI_SHORT : MPI_INT;
    places[!in_front] = member * (MPI_Aint)sizeof(int64_t);
    MPI_Type_create_struct(2, (int[]){1, 1}, places, types, &longer);
    MPI_Type_commit(&longer);
    MPI_Type_free(&whole);
    return longer;
}

/* Two copies of the type, packed, are its members in order. */
static void expect_members(MPI_Datatype type, int members, bool is_reversed)
{
    int64_t *cells = calloc(members, 2 * sizeof *cells);
    int room = 2 * members * (int)sizeof(int);
    char *packed = malloc(room);
    MPI_Datatype twice;
    int bytes = 0, at = 0;

    for (int i = 0; i < 2 * members; i++)
        cells[i] = i % 30000;
    MPI_Type_create_hvector(2, 1, members * sizeof *cells, type, &twice);
    MPI_Type_commit(&twice);
    MPI_Pack(cells, 1, twice, packed, room, &bytes, MPI_COMM_SELF);
    for (int i = 0; i < 2 * members; i++) {
        int member = is_reversed ? members - 1 - i % members : i % members;
        int length = is_short(member) ? sizeof(short) : sizeof(int);

        EXPECT(memcmp(packed + at, &cells[i / members * members + member], length) == 0);
        at += length;
    }
    EXPECT(at == bytes);
    MPI_Type_free(&twice);
    free(cells);
    free(packed);
}

static void through_messages_and_files(MPI_Datatype type)
{
    int64_t *sent = malloc(MANY * sizeof *sent);
    int64_t *got = calloc(MANY, sizeof *got);
    MPI_Datatype twin;
    MPI_Status status;
    MPI_File file;
    int elements = 0;

    for (int i = 0; i < MANY; i++)
        sent[i] = i % 30000;
    MPI_Type_dup(type, &twin);
    MPI_Sendrecv(sent, 1, type, 0, 0, got, 1, twin, 0, 0, MPI_COMM_SELF, &status);
    MPI_Get_elements(&status, twin, &elements);
    EXPECT(elements == MANY && memcmp(sent, got, MANY * sizeof *got) == 0);

    memset(got, 0, MANY * sizeof *got);
    MPI_File_open(MPI_COMM_SELF, "deep", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    EXPECT(MPI_File_set_view(file, 0, type, type, REPRESENTATION, MPI_INFO_NULL) == MPI_SUCCESS);
    MPI_File_write_at(file, 0, sent, 1, type, MPI_STATUS_IGNORE);
    MPI_File_read_at(file, 0, got, 1, twin, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    EXPECT(memcmp(sent, got, MANY * sizeof *got) == 0);
    MPI_Type_free(&twin);
    free(sent);
    free(got);
}

static void decode_and_free(MPI_Datatype type, bool in_front)
{
    for (int level = 0; level < MANY / 2; level++) {
        MPI_Datatype members[2];
        MPI_Aint places[2];
        int integers[3];

        MPI_Type_get_contents(type, 3, 2, 2, integers, places, members);
        EXPECT(places[!in_front] == (MANY - 1 - level) * (MPI_Aint)sizeof(int64_t));
        MPI_Type_free(&type);
        type = members[in_front];
    }
    MPI_Type_free(&type);
}

static void long_struct(bool in_front)
{
    MPI_Datatype type;

    MPI_Type_dup(MPI_INT, &type);
    for (int member = 1; member < MANY; member++) {
        type = add_member(type, member, in_front);
        if (member < 400)
            expect_members(type, member + 1, in_front);
    }
    expect_members(type, MANY, in_front);
    if (!in_front)
        through_messages_and_files(type);
    decode_and_free(type, in_front);
}

static void attached_regions(void)
{
    enum {
        REGIONS = 5 * MANY
    };
    int *cells = calloc(2L * REGIONS, sizeof *cells);
    MPI_Win win;

    MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_SELF, &win);
    MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
    for (int i = REGIONS - 1; i >= 0; i--)
        EXPECT(MPI_Win_attach(win, &cells[2L * i], sizeof *cells) == MPI_SUCCESS);
    EXPECT_ERROR(MPI_ERR_RMA_ATTACH, MPI_Win_attach(win, &cells[1], 2 * sizeof *cells));
    MPI_Win_lock_all(0, win);
    for (int i = 0; i < REGIONS; i += 7) {
        MPI_Put(&i, 1, MPI_INT, 0, (MPI_Aint)&cells[2L * i], 1, MPI_INT, win);
        MPI_Win_flush(0, win);
        EXPECT(cells[2L * i] == i);
    }
    EXPECT_ERROR(MPI_ERR_RMA_RANGE,
                 MPI_Put(cells, 1, MPI_INT, 0, (MPI_Aint)&cells[3], 1, MPI_INT, win));
    MPI_Win_unlock_all(win);
    for (int i = 0; i < REGIONS - 10; i++)
        EXPECT(MPI_Win_detach(win, &cells[2L * i]) == MPI_SUCCESS);
    EXPECT_ERROR(MPI_ERR_BASE, MPI_Win_detach(win, cells));
    MPI_Win_free(&win);
    free(cells);
}

static void attributes(void)
{
    static int keyvals[MANY];
    MPI_Comm copy;

    for (int i = 0; i < MANY; i++) {
        MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, &keyvals[i], NULL);
        MPI_Comm_set_attr(MPI_COMM_SELF, keyvals[i], &keyvals[i]);
    }
    MPI_Comm_dup(MPI_COMM_SELF, &copy);
    for (int i = 0; i < MANY; i++) {
        int *value = NULL, found = true;

        MPI_Comm_delete_attr(MPI_COMM_SELF, keyvals[i]);
        MPI_Comm_get_attr(MPI_COMM_SELF, keyvals[i], &value, &found);
        EXPECT(!found);
        MPI_Comm_get_attr(copy, keyvals[i], &value, &found);
        EXPECT(found && value == &keyvals[i]);
        MPI_Comm_free_keyval(&keyvals[i]);
    }
    MPI_Comm_free(&copy);
}

static int nth_key(MPI_Info info, int n)
{
    char key[MPI_MAX_INFO_KEY];

    MPI_Info_get_nthkey(info, n, key);
    return atoi(key);
}

static void info_keys(void)
{
    MPI_Info info, copy;
    char key[16];

    MPI_Info_create(&info);
    for (int i = 0; i < MANY; i++) {
        snprintf(key, sizeof key, "%d", i);
        MPI_Info_set(info, key, "value");
    }
    MPI_Info_dup(info, &copy);
    for (int i = 0; i < MANY / 2; i++) {
        EXPECT(nth_key(copy, i) == 2 * i);
        snprintf(key, sizeof key, "%d", nth_key(copy, i + 1));
        MPI_Info_delete(copy, key);
    }
    MPI_Info_delete(copy, "0");
    EXPECT(nth_key(copy, MANY / 2 - 2) == MANY - 2 && nth_key(copy, 3) == 8);
    EXPECT(nth_key(info, MANY - 1) == MANY - 1);
    MPI_Info_free(&copy);
    MPI_Info_free(&info);
}

int main(void)
{
    join();
    long_struct(false);
    long_struct(true);
#ifndef MPICH /* which checks no region */
    attached_regions();
#endif
    attributes();
    info_keys();
    return MPI_Finalize();
}
