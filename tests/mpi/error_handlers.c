/*
 * Which handler gets an error, what it is told, and the classes and codes that a program adds.
 * Ranks: 2
 */
#include "errors.h"

static MPI_Comm seen_comm;
static MPI_Win seen_win;
static int seen_code;

static void on_comm_error(MPI_Comm *comm, int *code, ...)
{
    seen_comm = *comm;
    seen_code = *code;
}

static void on_win_error(MPI_Win *win, int *code, ...)
{
    seen_win = *win;
    seen_code = *code;
}

static int string_has(int code, const char *part)
{
    char text[MPI_MAX_ERROR_STRING];
    int length = -1;

    MPI_Error_string(code, text, &length);
    return length == (int)strlen(text) && strstr(text, part);
}

static void test_defaults(void)
{
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;

    MPI_Comm_get_errhandler(MPI_COMM_WORLD, &handler);
    EXPECT(handler == MPI_ERRORS_ARE_FATAL);
    MPI_File_get_errhandler(MPI_FILE_NULL, &handler);
    EXPECT(handler == MPI_ERRORS_RETURN);
    MPI_Errhandler_free(&handler);
    EXPECT(handler == MPI_ERRHANDLER_NULL);
}

static void test_scopes(void)
{
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    MPI_Comm copy = MPI_COMM_NULL;

    /* It outlives its handle, and a duplicate inherits it. */
    MPI_Comm_create_errhandler(on_comm_error, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    MPI_Errhandler_free(&handler);
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    EXPECT_ERROR(MPI_ERR_RANK, MPI_Send(NULL, 0, MPI_INT, 77, 0, copy));
    EXPECT(seen_comm == copy && class_of(seen_code) == MPI_ERR_RANK);
#ifndef MPICH /* whose codes are not their classes */
    EXPECT(seen_code == MPI_ERR_RANK && string_has(MPI_ERR_RANK, "MPI_Send: dest is 77"));
#endif
    EXPECT(MPI_Comm_call_errhandler(copy, MPI_ERR_IO) == MPI_SUCCESS && seen_code == MPI_ERR_IO);
    MPI_Comm_free(&copy);
}

static void test_errors_of_no_communicator(void)
{
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    int count = 0;

    EXPECT_ERROR(MPI_ERR_INFO, MPI_Info_get_nkeys(MPI_INFO_NULL, &count));
    EXPECT(seen_comm == MPI_COMM_WORLD);
    MPI_Errhandler_get(MPI_COMM_WORLD, &handler);
    MPI_Errhandler_set(MPI_COMM_SELF, handler);
    MPI_Errhandler_free(&handler);
    EXPECT_ERROR(MPI_ERR_COMM, MPI_Comm_size(MPI_COMM_NULL, &count));
    EXPECT(seen_comm == MPI_COMM_SELF);
}

static void test_window_handler(void)
{
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    MPI_Win win = MPI_WIN_NULL;

    MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_get_errhandler(win, &handler);
    EXPECT(handler == MPI_ERRORS_ARE_FATAL);
    MPI_Win_create_errhandler(on_win_error, &handler);
#if MPI_VERSION >= 5
    EXPECT_ERROR(MPI_ERR_ERRHANDLER, MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler));
#endif
    MPI_Win_set_errhandler(win, handler);

    MPI_Errhandler stale = handler;
    MPI_Errhandler_free(&handler);
    EXPECT(stale != handler);
#if MPI_VERSION >= 5
    EXPECT_ERROR(MPI_ERR_ERRHANDLER, MPI_Errhandler_free(&stale));
#endif
    EXPECT_ERROR(MPI_ERR_RMA_SYNC, MPI_Win_unlock_all(win));
    EXPECT(seen_win == win);
    MPI_Win_free(&win);
#if MPI_VERSION >= 5
    EXPECT_ERROR(MPI_ERR_ERRHANDLER, MPI_Comm_set_errhandler(MPI_COMM_WORLD, stale));
#endif
}

static void test_bad_arguments(void)
{
    char key[MPI_MAX_INFO_KEY + 1] = "";
    MPI_Info info = MPI_INFO_ENV;
    void *memory = NULL;

    EXPECT_ERROR(MPI_ERR_OTHER, MPI_Init(NULL, NULL));
    EXPECT_ERROR(MPI_ERR_INFO_NOKEY, MPI_Info_delete(info, "absent"));
    EXPECT_ERROR(MPI_ERR_INFO_KEY, MPI_Info_set(info, key, "empty"));
    memset(key, 'k', MPI_MAX_INFO_KEY);
    EXPECT_ERROR(MPI_ERR_ARG, MPI_Info_get_nthkey(info, 1000, key));
    EXPECT_ERROR(MPI_ERR_ARG, MPI_Alloc_mem(-1, MPI_INFO_NULL, &memory));
#ifndef MPICH /* which need not notice these */
    int number = 0;

    EXPECT_ERROR(MPI_ERR_INFO_KEY, MPI_Info_set(info, key, "long"));
    EXPECT_ERROR(MPI_ERR_INFO, MPI_Info_free(&info));
    EXPECT_ERROR(MPI_ERR_BASE, MPI_Free_mem(key));
    EXPECT_ERROR(MPI_ERR_ARG, MPI_Error_class(-5, &number));
#endif

#if MPI_VERSION >= 5
    EXPECT_ERROR(MPI_ERR_INFO, MPI_Info_get_nkeys(MPI_Info_fromint(-12345), &number));

    int minus_one = -1;
    int zero = 0;
    EXPECT_ERROR(MPI_ERR_ABI, MPI_Abi_set_fortran_booleans(sizeof zero, &minus_one, &zero));
#endif
}

static void test_added_codes(void)
{
    int error_class = 0;
    int code = 0;
    int found = 0;
    int *last = NULL;

    MPI_Add_error_class(&error_class);
#ifndef MPICH /* which has another numbering */
    /* Whatever the other rank has added. */
    EXPECT(error_class == MPI_ERR_LASTCODE + 1);
#endif
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Add_error_code(error_class, &code);
    MPI_Add_error_string(code, "out of tea");
    MPI_Error_class(code, &found);
    EXPECT(found == error_class && string_has(code, "out of tea"));
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_LASTUSEDCODE, &last, &found);
    EXPECT(found && *last >= error_class);

#ifndef MPICH /* which lets these pass, and removes nothing */
    EXPECT_ERROR(MPI_ERR_ARG, MPI_Add_error_code(code, &found));
    EXPECT_ERROR(MPI_ERR_ARG, MPI_Add_error_string(MPI_ERR_IO, "mine"));
    EXPECT_ERROR(MPI_ERR_ARG, MPI_Remove_error_class(error_class));
    EXPECT_ERROR(MPI_ERR_ARG, MPI_Remove_error_code(code));
    EXPECT(MPI_Remove_error_string(code) == MPI_SUCCESS && !string_has(code, "tea"));
    EXPECT(MPI_Remove_error_code(code) == MPI_SUCCESS);
    EXPECT(MPI_Remove_error_class(error_class) == MPI_SUCCESS);
    EXPECT(MPI_Error_class(code, &found) == MPI_ERR_ARG && *last == MPI_ERR_LASTCODE);
#endif
}

int main(void)
{
    join();
    test_defaults();
    test_scopes();
#ifndef MPICH /* which never turns to MPI_COMM_SELF */
    test_errors_of_no_communicator();
#endif
    test_window_handler();
    test_bad_arguments();
    test_added_codes();
#ifndef MPICH /* whose texts are its own */
    for (int code = MPI_SUCCESS; code <= MPI_ERR_ABI; code++)
        EXPECT(string_has(code, "MPI_"));
#endif
    return MPI_Finalize();
}
