/*
 * The attributes of communicators, and the order of their callbacks.
 * Ranks: 2
 */
#include "errors.h"

static char letters[] = "abcdefgh";
static char deleted[sizeof letters];
static int verdict = MPI_SUCCESS;

static int copy_as_next(MPI_Comm comm, int keyval, void *state, void *value, void *copy, int *flag)
{
    (void)comm;
    (void)keyval;
    EXPECT(state == &verdict);
    *(char **)copy = (char *)value + 1;
    *flag = 1;
    return verdict;
}

static int note_deletion(MPI_Comm comm, int keyval, void *value, void *state)
{
    (void)comm;
    (void)keyval;
    (void)state;
    if (verdict == MPI_SUCCESS)
        strncat(deleted, value, 1);
    return verdict;
}

static void expect_deleted(const char *wanted)
{
    EXPECT(strcmp(deleted, wanted) == 0);
    deleted[0] = '\0';
}

static void *value_of(MPI_Comm comm, int keyval)
{
    void *value = NULL;
    int flag = 0;

    MPI_Comm_get_attr(comm, keyval, &value, &flag);
    return flag ? value : NULL;
}

static int keyval_with(MPI_Comm_copy_attr_function *copy)
{
    int keyval = MPI_KEYVAL_INVALID;

    MPI_Comm_create_keyval(copy, note_deletion, &keyval, &verdict);
    return keyval;
}

static void copy_and_delete(void)
{
    int keyvals[] = {keyval_with(copy_as_next), keyval_with(MPI_COMM_DUP_FN),
                     keyval_with(MPI_COMM_NULL_COPY_FN)};
    MPI_Comm first = MPI_COMM_NULL;
    MPI_Comm second = MPI_COMM_NULL;

    MPI_Comm_dup(MPI_COMM_WORLD, &first);
    for (size_t i = 0; i < 3; i++)
        MPI_Comm_set_attr(first, keyvals[i], letters + 2 * i);
    MPI_Comm_dup(first, &second);
    EXPECT(value_of(second, keyvals[0]) == letters + 1);
    EXPECT(value_of(second, keyvals[1]) == letters + 2);
    EXPECT(value_of(second, keyvals[2]) == NULL);

    MPI_Comm_set_attr(second, keyvals[1], letters + 7);
    MPI_Comm_delete_attr(second, keyvals[0]);
    expect_deleted("cb");
    for (int i = 0; i < 3; i++)
        MPI_Comm_free_keyval(&keyvals[i]);
    EXPECT(keyvals[0] == MPI_KEYVAL_INVALID);
    MPI_Comm_free(&second);
    MPI_Comm_free(&first);
    expect_deleted("heca");
}

static void fail_in_callbacks(void)
{
    int keyval = keyval_with(copy_as_next);
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm copy = MPI_COMM_NULL;

    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Comm_set_attr(comm, keyval, letters);
    verdict = MPI_ERR_OTHER;
    EXPECT(MPI_Comm_dup(comm, &copy) != MPI_SUCCESS);
    EXPECT(MPI_Comm_delete_attr(comm, keyval) != MPI_SUCCESS);
    verdict = MPI_SUCCESS;
    EXPECT(value_of(comm, keyval) == letters);
    MPI_Comm_free(&comm);
    MPI_Comm_free_keyval(&keyval);
    expect_deleted("a");
}

static void use_predefined(void)
{
    int of_types = MPI_KEYVAL_INVALID;

    EXPECT(*(int *)value_of(MPI_COMM_WORLD, MPI_TAG_UB) >= 32767);
    EXPECT(*(int *)value_of(MPI_COMM_WORLD, MPI_IO) == MPI_ANY_SOURCE);
    EXPECT(*(int *)value_of(MPI_COMM_WORLD, MPI_LASTUSEDCODE) >= MPI_ERR_LASTCODE);
    EXPECT_ERROR(MPI_ERR_KEYVAL, MPI_Comm_set_attr(MPI_COMM_WORLD, MPI_TAG_UB, letters));
    EXPECT_ERROR(MPI_ERR_KEYVAL, MPI_Comm_delete_attr(MPI_COMM_WORLD, MPI_KEYVAL_INVALID));
    MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, MPI_TYPE_NULL_DELETE_FN, &of_types, NULL);
    EXPECT_ERROR(MPI_ERR_KEYVAL, MPI_Comm_set_attr(MPI_COMM_WORLD, of_types, letters));
    MPI_Type_free_keyval(&of_types);
}

int main(void)
{
    join();
    let_errors_return();
    copy_and_delete();
    fail_in_callbacks();
    use_predefined();
    for (int i = 0; i < 3; i++)
        MPI_Comm_set_attr(i < 2 ? MPI_COMM_SELF : MPI_COMM_WORLD, keyval_with(MPI_COMM_DUP_FN),
                          letters + i);
    MPI_Finalize();
    expect_deleted("bac");
    return 0;
}
