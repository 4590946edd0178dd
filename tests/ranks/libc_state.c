/* The C library's hidden state is each rank's own, even with MPI calls between two uses. */
#include "expect.h"

#include <getopt.h>
#include <stdint.h>
#include <unistd.h>

static void generators(void)
{
    static char table[64];
    char twin_table[64];
    struct random_data twin = {0};
    struct drand48_data twin48 = {0};

    EXPECT(rand() == 1804289383); /* glibc's first number when nothing is seeded */
    char *first_table = initstate(rank, table, sizeof table);
    initstate_r(rank, twin_table, sizeof twin_table, &twin);
    srand48(rank);
    srand48_r(rank, &twin48);
    for (int i = 0; i < 40; i++) {
        int32_t number = 0;
        double fraction = 0;
        let_others_run();
        random_r(&twin, &number);
        drand48_r(&twin48, &fraction);
        EXPECT(random() == number && drand48() == fraction);
    }
    EXPECT(setstate(first_table) == table);
    EXPECT(rand() == 846930886);
}

static void tokens(void)
{
    char text[32];

    snprintf(text, sizeof text, "first,%d", rank);
    EXPECT(strcmp(strtok(text, ","), "first") == 0);
    let_others_run();
    EXPECT(atoi(strtok(NULL, ",")) == rank);
}

static void options(void)
{
    static int flag;
    const struct option names[] = {{"flag", no_argument, &flag, 1}, {NULL, 0, NULL, 0}};
    char *even[] = {"program", "one", "--flag", "-ab", "two", "-n", "even", "-z", NULL};
    char *odd[] = {"program", "--flag", "-zba", "one", "-n", "odd", "two", "three", NULL};
    char **arguments = rank % 2 ? odd : even;
    char seen[8] = "";

    opterr = 0;
    for (int i = 0; i < 5; i++) {
        let_others_run();
        int option = getopt_long(8, arguments, "abn:", names, NULL);
        let_others_run();
        seen[i] = (char)(option ? option : '0');
        EXPECT(flag == (option == 0));
        EXPECT(option != 'n' || strcmp(optarg, rank % 2 ? "odd" : "even") == 0);
        EXPECT(option != '?' || optopt == 'z');
        flag = 0;
    }
    EXPECT(getopt_long(8, arguments, "abn:", names, NULL) == -1);
    let_others_run();
    EXPECT(strcmp(seen, rank % 2 ? "0?ban" : "0abn?") == 0);
    EXPECT(optind == (rank % 2 ? 5 : 6));
    EXPECT(strcmp(arguments[optind], "one") == 0 && strcmp(arguments[optind + 1], "two") == 0);
}

static void input(void)
{
    char line[16] = "";

    if (rank != 0) {
        EXPECT(getchar() == EOF && read(STDIN_FILENO, line, 1) == 0);
        fclose(stdin);
    }
    let_others_run();
    if (rank == 0)
        EXPECT(fgets(line, sizeof line, stdin) && strcmp(line, "typed\n") == 0);
}

static void spoiled_output(void)
{
    static char buffer[BUFSIZ];

    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    if (rank == 0)
        puts("before");
    if (rank == 1)
        EXPECT(fclose(stdout) == 0 && close(STDOUT_FILENO) == 0);
    if (rank == 2)
        EXPECT(freopen("own", "w", stdout));
    let_others_run();
    if (rank != 1)
        printf("rank %d\n", rank);
}

/* The last rank is the first to print, though the last to be run. */
static void output_order(void)
{
    usleep(100000 * (size - rank));
    printf("rank ");
    for (volatile int i = 0; i < 1000; i++)
        continue;
    printf("%d\n", rank);
}

static void polled_file(void)
{
    if (rank == 0) {
        sleep(1);
        fclose(fopen("flag", "w"));
        return;
    }
    while (access("flag", F_OK) != 0)
        usleep(300000);
    EXPECT(MPI_Wtime() > 1.19 && MPI_Wtime() < 1.21);
}

PLAY_ONE_OF(SCENARIO(generators), SCENARIO(tokens), SCENARIO(options), SCENARIO(input),
            SCENARIO(spoiled_output), SCENARIO(output_order), SCENARIO(polled_file))
