/* Each rank has its own data, of every kind and size, and messages reach it wherever it is kept. */
#include "expect.h"

#include <sys/resource.h>
#include <unistd.h>

extern int library_table[3];
int library_constructions(void);
int *library_cell(void);
int *library_thread_local(void);

enum {
    WORDS = 1 << 18
};

static int small = 7, constructions_seen;
static int large_initialised[WORDS] = {[0] = 1, [WORDS / 2] = 2, [WORDS - 1] = 3};
static int large_zeroed[WORDS];
static volatile char untouched[1 << 28];
static _Thread_local int thread_local_value = 5;

__attribute__((constructor)) static void construct(void)
{
    constructions_seen += library_constructions();
}

static void check_variables(void)
{
    EXPECT(constructions_seen == 1);
    small += rank;
    thread_local_value += rank;
    library_table[2] += rank;
    *library_cell() = rank;
    *library_thread_local() += rank;
    for (int i = 0; i < WORDS; i++)
        large_initialised[i] += rank;
    let_others_run();
    EXPECT(small == 7 + rank && thread_local_value == 5 + rank);
    EXPECT(library_table[0] == 1 && library_table[2] == 3 + rank);
    EXPECT(*library_cell() == rank && *library_thread_local() == 11 + rank);
    EXPECT(large_initialised[0] == 1 + rank && large_initialised[1] == rank);
    EXPECT(large_initialised[WORDS / 2] == 2 + rank && large_initialised[WORDS - 1] == 3 + rank);
}

static void check_messages(void)
{
    int left = (rank + size - 1) % size;
    int right = (rank + 1) % size;

    MPI_Sendrecv(large_initialised, WORDS, MPI_INT, right, 0, large_zeroed, WORDS, MPI_INT, left, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    EXPECT(large_zeroed[0] == 1 + left && large_zeroed[WORDS - 1] == 3 + left);
    MPI_Sendrecv(&small, 1, MPI_INT, right, 0, &thread_local_value, 1, MPI_INT, left, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    EXPECT(thread_local_value == 7 + left);
}

static void check_untouched_data_is_free(void)
{
    struct rusage usage;

    untouched[sizeof untouched / 2] = (char)rank;
    let_others_run();
    EXPECT(untouched[sizeof untouched / 2] == rank && untouched[0] == 0);
    getrusage(RUSAGE_SELF, &usage);
    EXPECT((size_t)usage.ru_maxrss < sizeof untouched / 1024);
}

static void check_arguments(int argc, char **argv)
{
    EXPECT(argc == 2 && !argv[2] && argv[1][0] == '0');
    argv[1][0] = (char)('a' + rank);
    let_others_run();
    EXPECT(argv[1][0] == 'a' + rank && argv[1][strlen(argv[1]) - 1] == '7');
}

int main(int argc, char **argv)
{
    char **environment = environ;

    join();
    check_variables();
    check_messages();
    check_untouched_data_is_free();
    check_arguments(argc, argv);
    EXPECT(environment && environ && getenv("PATH"));
    return MPI_Finalize();
}
