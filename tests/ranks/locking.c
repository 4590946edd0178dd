/* Locks on files exclude other ranks, which wait in simulated time. */
#include "expect.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

static int open_lock(void)
{
    return open("lock", O_CREAT | O_RDWR, 0600);
}

static int set(int file, int command, short type, off_t start, off_t length)
{
    return fcntl(file, command, &(struct flock){.l_type = type, .l_start = start, .l_len = length});
}

static void sleep_until(double date)
{
    usleep((useconds_t)lround(1e6 * (date - MPI_Wtime())));
}

/* Each has the lock for a second, in the order of arrival. */
static void in_turns(void)
{
    int file = open_lock();

    EXPECT(lockf(file, F_LOCK, 0) == 0);
    EXPECT_NEAR(MPI_Wtime(), rank);
    sleep(1);
    EXPECT(lockf(file, F_ULOCK, 0) == 0);

    sleep_until(size);
    EXPECT(flock(file, LOCK_EX) == 0);
    EXPECT_NEAR(MPI_Wtime(), size + rank);
    sleep(1);
    EXPECT(flock(file, LOCK_UN) == 0);

    sleep_until(2 * size);
    EXPECT(set(file, F_OFD_SETLKW, F_WRLCK, 0, 0) == 0);
    EXPECT_NEAR(MPI_Wtime(), 2 * size + rank);
    sleep(1);
    close(file);
}

static void readers(void)
{
    int file = open_lock();

    EXPECT(set(file, F_SETLKW, rank == 0 ? F_WRLCK : F_RDLCK, 0, 0) == 0);
    EXPECT_NEAR(MPI_Wtime(), rank == 0 ? 0 : 1);
    sleep(1 + rank);
    if (rank == 1) {
        EXPECT(set(file, F_SETLKW, F_WRLCK, 0, 0) == 0);
        EXPECT_NEAR(MPI_Wtime(), 4);
    }
    close(file);
}

static void ranges(void)
{
    int file = open_lock();
    int pid = getpid();
    struct flock range = {.l_type = F_RDLCK, .l_start = 15, .l_len = 1};

    lseek(file, 10L * rank, SEEK_SET);
    EXPECT(lockf(file, F_TLOCK, 10) == 0 && lockf(file, F_TEST, 10) == 0);
    MPI_Bcast(&pid, 1, MPI_INT, 1, MPI_COMM_WORLD);
    let_others_run();
    EXPECT(fcntl(file, F_GETLK, &range) == 0);
    if (rank == 1) {
        EXPECT(range.l_type == F_UNLCK && range.l_start == 15);
    } else {
        EXPECT(range.l_type == F_WRLCK && range.l_start == 10 && range.l_len == 10);
        EXPECT(range.l_pid == pid);
        EXPECT(set(file, F_SETLK, F_RDLCK, 19, 1) == -1 && errno == EAGAIN);
    }
    EXPECT(set(open("lock", O_RDONLY), F_SETLK, F_WRLCK, 99, 1) == -1 && errno == EBADF);
    sleep_until(1);
    if (rank == 0) {
        EXPECT(set(file, F_SETLKW, F_WRLCK, 15, -3) == 0);
        EXPECT(fabs(MPI_Wtime() - 3) < 1e-5);
    }
    for (int first = 18; rank == 1 && first >= 10; first -= 8) {
        sleep(1);
        set(file, F_SETLK, F_UNLCK, first, 6);
    }
    sleep(5);
}

/* Closing any descriptor ends a POSIX lock, and closing the last copy ends one of flock(). */
static void closing(void)
{
    int file = open_lock();
    int copy = dup(file);

    if (rank == 0) {
        lockf(file, F_LOCK, 0);
        flock(file, LOCK_EX);
        sleep(1);
        fclose(fopen("lock", "r"));
        sleep(1);
        close(file);
        sleep(1);
        close(copy);
        sleep(1);
    } else {
        EXPECT((rank == 1 ? lockf(file, F_LOCK, 0) : flock(file, LOCK_SH)) == 0);
        EXPECT_NEAR(MPI_Wtime(), rank == 1 ? 1 : 3);
    }
}

static void at_the_end(void)
{
    FILE *log = fopen("ends", "a");

    EXPECT(flock(fileno(log), LOCK_EX) == 0 && lockf(open_lock(), F_LOCK, 0) == 0);
    EXPECT_NEAR(MPI_Wtime(), rank);
    EXPECT(lseek(fileno(log), 0, SEEK_END) == rank);
    fputc('x', log);
    sleep(1);
}

static void cycle(void)
{
    int file = open_lock();

    set(file, F_SETLKW, F_WRLCK, rank, 1);
    sleep(1 + rank);

    int result = set(file, F_SETLKW, F_WRLCK, (rank + 1) % size, 1);
    EXPECT(rank == size - 1 ? result == -1 && errno == EDEADLK : result == 0);
}

static void do_nothing(int number)
{
    (void)number;
}

static void interrupted(void)
{
    int file = open_lock();
    struct sigaction action = {.sa_handler = do_nothing, .sa_flags = rank == 2 ? SA_RESTART : 0};

    sigaction(SIGALRM, &action, NULL);
    alarm(rank);
    EXPECT(flock(file, LOCK_EX) == (rank == 1 ? -1 : 0));
    EXPECT_NEAR(MPI_Wtime(), rank == 2 ? 5 : rank);
    sleep(5);
}

static void outsiders(void)
{
    int file = open_lock();
    int status = 0;

    sleep(rank);
    EXPECT(lockf(file, F_LOCK, 0) == 0);
    if (fork() == 0)
        _exit(lockf(file, F_TLOCK, 0) == 0);
    EXPECT(wait(&status) > 0 && status == 0);
    lockf(file, F_ULOCK, 0);

    if (fork() == 0)
        _exit(lockf(file, F_LOCK, 0) || usleep(20000));
    usleep(1000);
    EXPECT(lockf(file, F_TLOCK, 0) == -1 && lockf(file, F_LOCK, 0) == 0);
    EXPECT(fabs(MPI_Wtime() - rank - 0.02) < 0.002);
}

static void never_released(void)
{
    flock(open_lock(), LOCK_EX); /* stuck */
    let_others_run();
}

PLAY_ONE_OF(SCENARIO(in_turns), SCENARIO(readers), SCENARIO(ranges), SCENARIO(closing),
            SCENARIO(at_the_end), SCENARIO(cycle), SCENARIO(interrupted), SCENARIO(outsiders),
            SCENARIO(never_released))
