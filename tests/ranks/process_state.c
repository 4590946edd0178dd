/* What the kernel and the C library keep for each process is each rank's own. */
#include "expect.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <search.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

static char name[32];

static void name_self(void)
{
    snprintf(name, sizeof name, "rank%d", rank);
}

static void environment(void)
{
    const time_t noon = 43200;
    struct tm local;

    name_self();
    setenv("WHO", name, 1);
    if (rank == 1)
        unsetenv("PATH");
    if (rank == 2)
        clearenv();
    setenv("TZ", rank % 2 ? "EAST-3" : "UTC0", 1);
    tzset();
    let_others_run();
    const char *who = getenv("WHO");
    EXPECT(rank == 2 ? !who : who && strcmp(who, name) == 0);
    EXPECT(!getenv("PATH") == (rank == 1 || rank == 2));
    EXPECT(localtime_r(&noon, &local)->tm_hour == (rank % 2 ? 15 : 12));
    if (rank == 3)
        EXPECT(system("test $WHO = rank3") == 0);
}

static void directories(void)
{
    struct stat status;

    name_self();
    if (rank > 0)
        EXPECT(mkdir(name, 0777) == 0 && chdir(name) == 0);
    EXPECT(chdir("absent") == -1 && errno == ENOENT);
    umask(rank % 2 ? 077 : 022);
    let_others_run();
    if (rank == 0)
        EXPECT(rename("rank1", "renamed") == 0);
    let_others_run();
    close(creat("mine", 0666));
    EXPECT(stat("mine", &status) == 0 && (status.st_mode & 0777) == (rank % 2 ? 0600 : 0644));
    let_others_run();
    if (rank == 0)
        EXPECT(access("renamed/mine", F_OK) == 0 && access("rank2/mine", F_OK) == 0);
}

static void library_state(void)
{
    const time_t moment = (time_t)rank * 3600;
    const struct tm *date = gmtime(&moment);
    volatile double zero = 0;

    EXPECT(setlocale(LC_ALL, rank % 2 ? "C.UTF-8" : "C"));
    hcreate(4);
    hsearch((ENTRY){"key", (void *)(intptr_t)rank}, ENTER);
    if (rank == 1)
        zero = 1 / zero;
    let_others_run();
    EXPECT(MB_CUR_MAX == (rank % 2 ? 6 : 1));
    EXPECT(date->tm_hour == rank);
    EXPECT(hsearch((ENTRY){"key", NULL}, FIND)->data == (void *)(intptr_t)rank);
    EXPECT(!fetestexcept(FE_DIVBYZERO) == (rank != 1));
    hdestroy();
}

/* On more ranks than a process has keys. */
static void thread_keys(void)
{
    pthread_key_t key = 0;

    EXPECT(pthread_key_create(&key, NULL) == 0);
    let_others_run();
    EXPECT(!pthread_getspecific(key));
    pthread_setspecific(key, (void *)(intptr_t)(rank + 1));
    let_others_run();
    EXPECT(pthread_getspecific(key) == (void *)(intptr_t)(rank + 1));
}

static void identity(void)
{
    char processor[MPI_MAX_PROCESSOR_NAME];
    char host[MPI_MAX_PROCESSOR_NAME];
    struct utsname system;
    int own = getpid();
    int all[4];
    int status = 0;

    MPI_Get_processor_name(processor, &status);
    EXPECT(gethostname(host, sizeof host) == 0 && strcmp(host, processor) == 0);
    EXPECT(uname(&system) == 0 && strcmp(system.nodename, processor) == 0);
    EXPECT(gethostname(host, 1) == -1 && errno == ENAMETOOLONG);
    EXPECT(sysconf(_SC_NPROCESSORS_ONLN) == 1);
    MPI_Allgather(&own, 1, MPI_INT, all, 1, MPI_INT, MPI_COMM_WORLD);
    EXPECT(all[(rank + 1) % size] != own);
    snprintf(host, sizeof host, "/proc/%d/status", own);
    EXPECT(close(open(host, O_RDONLY)) == 0);

    pid_t child = fork();
    if (child == 0)
        _exit(getppid() == own && getpid() != own ? 5 : 1);
    EXPECT(waitpid(child, &status, 0) == child && WEXITSTATUS(status) == 5);
}

static void redirections(void)
{
    int saved = dup(STDOUT_FILENO);
    int number = 0;

    name_self();
    if (rank == 1) {
        close(STDOUT_FILENO);
        EXPECT(open(name, O_WRONLY | O_CREAT, 0666) == STDOUT_FILENO);
    } else if (rank == 2) {
        close(STDOUT_FILENO);
        EXPECT(write(STDOUT_FILENO, "lost", 4) == -1 && errno == EBADF);
    }
    if (rank > 0)
        EXPECT(freopen("numbers", "r", stdin) == stdin);
    for (int i = 1; i <= 2; i++) {
        let_others_run();
        EXPECT(rank == 0 || (scanf("%d", &number) == 1 && number == i));
    }
    if (rank < 2)
        printf("first %d\n", rank);
    fflush(stdout);
    let_others_run();
    dup2(saved, STDOUT_FILENO);
    usleep(1000 * (rank + 1));
    wprintf(L"second %d\n", rank);
}

static void lines_in_pieces(void)
{
    printf("rank");
    let_others_run();
    fputs_unlocked(" ", stdout);
    fflush(stdout);
    let_others_run();
    usleep(1000 * (rank + 1));
    dprintf(STDOUT_FILENO, "%d\n", rank);
}

static void *find(void *library, const char *symbol)
{
    void *found = dlsym(library, symbol);

    EXPECT(found);
    return found;
}

/* The library is found through the program's RUNPATH. */
static void opened_library(void)
{
    usleep(1000 * rank);
    EXPECT(!dlopen("libprivate.so", RTLD_NOW | RTLD_NOLOAD));
    EXPECT(!dlopen("libabsent.so", RTLD_NOW));
    /* The first use of a stand-in must leave the error alone. */
    umask(umask(0));
    EXPECT(strstr(dlerror(), "libabsent.so"));
    for (int round = 0; round < 2; round++) {
        void *library = dlopen(round ? "$ORIGIN/libprivate.so" : "libprivate.so", RTLD_LAZY);
        EXPECT(library);
        int *table = find(library, "library_table");
        int *thread_local = ((int *(*)(void))find(library, "library_thread_local"))();

        EXPECT(((int (*)(void))find(library, "library_constructions"))() == 1);
        EXPECT(table[0] == 1 && *thread_local == 11);
        table[0] = *thread_local = 100 + rank;
        MPI_Sendrecv(table, 1, MPI_INT, (rank + 1) % size, 0, table + 1, 1, MPI_INT, MPI_ANY_SOURCE,
                     0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        let_others_run();
        EXPECT(table[1] == 100 + (rank + size - 1) % size && *thread_local == 100 + rank);
        if (round == 0 || rank == 1)
            EXPECT(dlclose(library) == 0);
    }
}

PLAY_ONE_OF(SCENARIO(environment), SCENARIO(directories), SCENARIO(library_state),
            SCENARIO(thread_keys), SCENARIO(identity), SCENARIO(redirections),
            SCENARIO(lines_in_pieces), SCENARIO(opened_library))
