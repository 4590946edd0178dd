/*
 * Start-up, the environment's queries, info objects and the conversion of handles.
 * Ranks: 3 1
 * Options: --cfg=smpi/simulate-computation:no --cfg=smpi/init:2
 */
#include "../ranks/expect.h"

#include <pthread.h>
#include <stdint.h>
#include <unistd.h>

static int has(MPI_Info info, const char *key, const char *wanted)
{
    char value[MPI_MAX_INFO_VAL];
    int length = sizeof value;
    int found = 0;

    MPI_Info_get_string(info, key, &length, value, &found);
    return found && strcmp(value, wanted) == 0 && length == (int)strlen(wanted) + 1;
}

static void expect_phase(int is_initialized, int is_finalized)
{
    int flag = -1;

    MPI_Initialized(&flag);
    EXPECT(flag == is_initialized);
    MPI_Finalized(&flag);
    EXPECT(flag == is_finalized);
}

static void test_info(void)
{
    MPI_Info info = MPI_INFO_NULL;
    MPI_Info copy = MPI_INFO_NULL;
    char text[MPI_MAX_INFO_KEY] = "untouched";
    int length = 0;
    int found = 0;

    MPI_Info_create(&info);
    MPI_Info_set(info, "one", "1");
    MPI_Info_set(info, "two", "2");
    MPI_Info_set(info, "three", "a long value");
    MPI_Info_set(info, "one", "first");
    MPI_Info_dup(info, &copy);
    MPI_Info_delete(info, "two");
    EXPECT(has(info, "one", "first") && !has(info, "two", "2") && has(copy, "two", "2"));

    MPI_Info_get_string(info, "three", &length, text, &found);
    EXPECT(found && length == 13 && strcmp(text, "untouched") == 0);
    length = 4;
    MPI_Info_get_string(info, "three", &length, text, &found);
    EXPECT(length == 13 && strcmp(text, "a l") == 0);
#ifndef MPICH /* which refuses to cut the value */
    MPI_Info_get(info, "three", 4, text, &found);
    EXPECT(strcmp(text, "a lo") == 0);
#endif
    MPI_Info_get_valuelen(info, "three", &length, &found);
    EXPECT(length == 12);
    MPI_Info_get_nkeys(info, &length);
    MPI_Info_get_nthkey(info, 1, text);
    EXPECT(length == 2 && strcmp(text, "three") == 0);

#if MPI_VERSION >= 5
    EXPECT(MPI_Info_fromint(MPI_Info_toint(info)) == info);
#endif
    EXPECT(MPI_Info_f2c(MPI_Info_c2f(copy)) == copy);
    MPI_Info_free(&info);
    MPI_Info_free(&copy);
    EXPECT(info == MPI_INFO_NULL);
}

static void test_machine(void)
{
    char name[MPI_MAX_PROCESSOR_NAME];
    char wanted[MPI_MAX_PROCESSOR_NAME];
    int length = 0;

    MPI_Get_processor_name(name, &length);
    EXPECT(length == snprintf(wanted, sizeof wanted, "n%d", 100 + rank));
    EXPECT(strcmp(name, wanted) == 0 && has(MPI_INFO_ENV, "host", wanted));
    snprintf(wanted, sizeof wanted, "%d", size);
    EXPECT(has(MPI_INFO_ENV, "maxprocs", wanted) && has(MPI_INFO_ENV, "command", "./program"));
    EXPECT(MPI_Wtick() == 1e-9);
}

static void test_memory(void)
{
    MPI_Info info = MPI_INFO_NULL;
    char *memory = NULL;

    MPI_Info_create(&info);
    MPI_Info_set(info, "mpi_minimum_memory_alignment", "4096");
    MPI_Alloc_mem(100, info, &memory);
    EXPECT(memory && (uintptr_t)memory % 4096 == 0);
    memset(memory, 1, 100);
    MPI_Free_mem(memory);
    MPI_Info_free(&info);
}

#if MPI_VERSION >= 5
static void test_abi(void)
{
    MPI_Info info = MPI_INFO_NULL;
    int16_t truth = -1;
    int16_t falsehood = -1;
    int major = 0;
    int minor = -1;

    MPI_Get_version(&major, &minor);
    EXPECT(major == 5 && minor == 0);
    MPI_Abi_get_version(&major, &minor);
    EXPECT(major == 1 && minor == 0);
    MPI_Abi_get_info(&info);
    EXPECT(has(info, "mpi_count_size", "8"));
    MPI_Info_free(&info);
    MPI_Abi_get_fortran_booleans(sizeof truth, &truth, &falsehood, &major);
    EXPECT(major && truth == 1 && falsehood == 0);
    EXPECT(MPI_Comm_toint(MPI_COMM_WORLD) == 0x101);
}
#endif

static void test_fortran_status(void)
{
    MPI_Status status = {.MPI_SOURCE = 3, .MPI_TAG = 4};
    MPI_Fint fortran[MPI_F_STATUS_SIZE];

    MPI_Status_c2f(&status, fortran);
    EXPECT(fortran[MPI_F_SOURCE] == 3 && fortran[MPI_F_TAG] == 4);
    fortran[MPI_F_TAG] = 5;
    MPI_Status_f2c(fortran, &status);
    EXPECT(status.MPI_TAG == 5);
}

static void *in_other_thread(void *is_main)
{
    MPI_Is_thread_main(is_main);
#ifndef MPICH /* whose clock is real */
    EXPECT_NEAR(MPI_Wtime(), 3);
#endif
    return NULL;
}

static void test_threads(int provided)
{
    pthread_t thread;
    int flag = 0;

    MPI_Query_thread(&flag);
    EXPECT(flag == provided);
    MPI_Is_thread_main(&flag);
    EXPECT(flag == 1);
    EXPECT(pthread_create(&thread, NULL, in_other_thread, &flag) == 0);
    pthread_join(thread, NULL);
    EXPECT(flag == 0);
}

int main(int argc, char **argv)
{
    int provided = -1;

    expect_phase(0, 0);
    test_info();
    /* MPI_Init takes 2 s from the arrival of the latest rank. */
    if (has(MPI_INFO_ENV, "host", "n100"))
        sleep(1);
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
#ifndef MPICH /* whose clock is real */
    EXPECT_NEAR(MPI_Wtime(), 3);
    EXPECT(provided == MPI_THREAD_MULTIPLE);
#endif
    expect_phase(1, 0);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    test_memory();
    test_fortran_status();
    test_threads(provided);
#ifndef MPICH /* which has a real machine, and an ABI of its own */
    test_machine();
    test_abi();
#endif
    MPI_Finalize();
    expect_phase(1, 1);
    return 0;
}
