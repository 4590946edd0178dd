/*
 * MPI_T shows the settings.
 * Ranks: 2
 * Options: --cfg=smpi/test:3ms --cfg=smpi/coll-selector:mpich --cfg=network/crosstraffic:no
 */
#include "../ranks/expect.h"

/* Returns the count of values. */
static int read_variable(const char *name, MPI_Datatype wanted_type, void *value)
{
    MPI_T_cvar_handle handle = MPI_T_CVAR_HANDLE_NULL;
    MPI_Datatype type = MPI_DATATYPE_NULL;
    char clipped[4];
    int length = sizeof clipped;
    int index = -1;
    int count = 0;

    EXPECT(MPI_T_cvar_get_index(name, &index) == MPI_SUCCESS);
    MPI_T_cvar_get_info(index, clipped, &length, NULL, &type, NULL, NULL, NULL, NULL, NULL);
    EXPECT(type == wanted_type && strlen(clipped) == 3 && strncmp(clipped, name, 3) == 0);
    MPI_T_cvar_handle_alloc(index, NULL, &handle, &count);
    EXPECT(MPI_T_cvar_read(handle, value) == MPI_SUCCESS);
    EXPECT(MPI_T_cvar_write(handle, value) == MPI_T_ERR_CVAR_SET_NEVER);

    MPI_T_cvar_handle stale = handle;
    MPI_T_cvar_handle_free(&handle);
    EXPECT(MPI_T_cvar_read(stale, value) == MPI_T_ERR_INVALID_HANDLE);
    return count;
}

static void test_variables(void)
{
    char text[32];
    double seconds = 0;
    unsigned long ranks = 0;
    int flag = -1;

    EXPECT(read_variable("smpi/test", MPI_DOUBLE, &seconds) == 1);
    EXPECT_NEAR(seconds, 3e-3);
    EXPECT(read_variable("smpi/coll-selector", MPI_CHAR, text) == 6 && strcmp(text, "mpich") == 0);
    EXPECT(read_variable("network/crosstraffic", MPI_INT, &flag) == 1 && flag == 0);
    EXPECT(read_variable("smpi/np", MPI_UNSIGNED_LONG, &ranks) == 1 && ranks == 2);
    EXPECT(MPI_T_cvar_get_num(NULL) == MPI_T_ERR_INVALID);
}

static void test_every_variable_has_a_category(void)
{
    int categories = 0;
    int unplaced = 0;
    int count = 0;

    MPI_T_cvar_get_num(&unplaced);
    MPI_T_category_get_num(&categories);
    for (int i = 0; i < categories; i++) {
        char category[32];
        char name[64];
        int length = sizeof category;
        int first = -1;

        MPI_T_category_get_info(i, category, &length, NULL, NULL, &count, NULL, NULL);
        unplaced -= count;
        MPI_T_category_get_cvars(i, 1, &first);
        length = sizeof name;
        MPI_T_cvar_get_info(first, name, &length, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
        EXPECT(strstr(name, category) == name);
    }
    EXPECT(unplaced == 0);
    EXPECT(MPI_T_category_get_num_events(categories, &count) == MPI_T_ERR_INVALID_INDEX);
}

static void test_empty_sets(void)
{
    MPI_T_pvar_session session = MPI_T_PVAR_SESSION_NULL;
    MPI_T_pvar_handle handle = MPI_T_PVAR_HANDLE_NULL;
    int count = -1;

    EXPECT(MPI_T_pvar_get_num(&count) == MPI_SUCCESS && count == 0);
    MPI_T_pvar_session_create(&session);
    EXPECT(MPI_T_pvar_handle_alloc(session, 0, NULL, &handle, &count) == MPI_T_ERR_INVALID_INDEX);
    EXPECT(MPI_T_pvar_start(session, MPI_T_PVAR_ALL_HANDLES) == MPI_SUCCESS);
    MPI_T_pvar_session_free(&session);
    EXPECT(MPI_T_pvar_stop(session, MPI_T_PVAR_ALL_HANDLES) == MPI_T_ERR_INVALID_SESSION);
}

int main(void)
{
    int number = 0;

    EXPECT(MPI_T_cvar_get_num(&number) == MPI_T_ERR_NOT_INITIALIZED);
    MPI_T_init_thread(MPI_THREAD_SINGLE, &number);
    MPI_T_init_thread(MPI_THREAD_SINGLE, &number);
    MPI_T_finalize();
#ifndef MPICH /* which has variables of its own */
    test_variables();
    test_every_variable_has_a_category();
    test_empty_sets();
#endif
    EXPECT(MPI_T_cvar_get_index("absent", &number) == MPI_T_ERR_INVALID_NAME);
    EXPECT(MPI_T_finalize() == MPI_SUCCESS);
    EXPECT(MPI_T_finalize() == MPI_T_ERR_NOT_INITIALIZED);
    return 0;
}
