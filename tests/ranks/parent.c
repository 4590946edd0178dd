/* A rank and its child processes. */
#include "expect.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Since the last call. */
static double lap(void)
{
    static double latest;
    double seconds = MPI_Wtime() - latest;

    latest += seconds;
    return seconds;
}

#define EXPECT_LAP(wanted) EXPECT(fabs(lap() - (wanted)) < 1e-5)

static pid_t start_sleeper(useconds_t microseconds)
{
    pid_t pid = fork();

    if (pid == 0)
        _exit(usleep(microseconds));
    return pid;
}

static void commands(void)
{
    pid_t pid = 0;

    EXPECT(WEXITSTATUS(system("sleep 0.03; sleep 0.01; exit 3")) == 3);
    EXPECT_LAP(0.04);
    EXPECT(system("sleep 0.03 & sleep 0.02; wait") == 0);
    EXPECT_LAP(0.03);
    EXPECT(system("sleep 0.5 &") == 0);
    EXPECT_LAP(0);
    EXPECT(posix_spawnp(&pid, "sleep", NULL, NULL, (char *[]){"sleep", "0.02", NULL}, NULL) == 0);
    EXPECT(waitid(P_PID, pid, &(siginfo_t){0}, WEXITED) == 0);
    EXPECT_LAP(0.02);
    if (fork() == 0)
        _exit(usleep(10000) || execlp("sleep", "sleep", "0.01", NULL));
    EXPECT(wait(NULL) > 0);
    EXPECT_LAP(0.02);
}

static void commands_are_free(void)
{
    EXPECT(system("sleep 0.01") == 0);
    EXPECT_LAP(0);
}

static void in_order(void)
{
    char command[64];

    snprintf(command, sizeof command, "sleep 0.00%d; echo %d", size - rank, rank);
    EXPECT(system(command) == 0);
}

static void beside(void)
{
    pid_t pid = start_sleeper(20000);

    smpi_execute_benched(0.015 * rank);
    EXPECT(waitpid(pid, NULL, 0) == pid);
    EXPECT_LAP(fmax(0.02, 0.015 * rank));
}

static void first_to_end(void)
{
    if (rank == 0) {
        usleep(1000);
        EXPECT(wait(NULL) == -1 && errno == ECHILD);
        return;
    }

    pid_t slow = start_sleeper(10001);
    pid_t quick = start_sleeper(10000);
    EXPECT(wait(NULL) == quick && wait(NULL) == slow);
    EXPECT_LAP(0.010001);
}

static void polled(void)
{
    pid_t pid = start_sleeper(25000);
    int looks = 0;

    for (; waitpid(pid, NULL, WNOHANG) == 0; looks++)
        usleep(10000);
    EXPECT(looks == 3);
}

static void killed(void)
{
    pid_t pid = start_sleeper(100000000);
    int status = 0;

    sleep(2);
    EXPECT(kill(pid, SIGTERM) == 0 && wait(&status) == pid && WTERMSIG(status) == SIGTERM);
    EXPECT_LAP(2);
}

static void pipes(void)
{
    FILE *stream = popen("echo a; sleep 0.02; echo b; sleep 0.01", "r");
    char line[8];
    int ends[2];

    EXPECT(fgets(line, sizeof line, stream) && *line == 'a');
    EXPECT_LAP(0);
    EXPECT(fgets(line, sizeof line, stream) && *line == 'b');
    EXPECT_LAP(0.02);
    EXPECT(pclose(stream) == 0);
    EXPECT_LAP(0.01);

    stream = popen("cat >/dev/null; sleep 0.01", "w");
    sleep(5);
    EXPECT(fputs("text", stream) >= 0 && pclose(stream) == 0);
    EXPECT_LAP(5.01);

    /* No other rank's child may keep this open. */
    EXPECT(pipe(ends) == 0);
    sleep(1);
    if (fork() == 0)
        _exit(close(ends[1]) || read(ends[0], line, 1));
    sleep(1 + rank);
    EXPECT(close(ends[1]) == 0 && wait(NULL) > 0);
    EXPECT_LAP(2 + rank);
}

static volatile sig_atomic_t caught;

static void count_signal(int number)
{
    (void)number;
    caught++;
}

static void signals(void)
{
    char command[64];
    siginfo_t cause;
    sigset_t set;

    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    sigprocmask(SIG_BLOCK, &set, NULL);

    pid_t pid = fork();
    if (pid == 0)
        _exit(usleep(200000) || kill(getppid(), SIGUSR1));
    EXPECT(sigwaitinfo(&set, &cause) == SIGUSR1 && cause.si_pid == pid && wait(NULL) == pid);
    EXPECT_LAP(0.2);
    EXPECT(sigtimedwait(&set, NULL, &(struct timespec){60, 0}) == -1 && errno == EAGAIN);
    EXPECT_LAP(60);

    signal(SIGUSR2, count_signal);
    snprintf(command, sizeof command, "kill -USR2 %d", getpid());
    EXPECT(system(command) == 0 && caught == 1);
    EXPECT(rank != 1 || system("kill -USR2 $PPID") == 0);
    let_others_run();
    EXPECT(caught == 1 + (rank == 1));
}

static void reap(int number)
{
    (void)number;
    while (waitpid(-1, NULL, WNOHANG) > 0)
        caught++;
}

static void reaped_by_handler(void)
{
    signal(SIGCHLD, reap);
    start_sleeper(200000 + 1000 * rank);
    EXPECT(sleep(100) > 0 && caught == 1);
    EXPECT_LAP(0.2 + 0.001 * rank);
}

static char story[8];

static void note_before(void)
{
    story[strlen(story)] = 'b';
}

static void note_parent(void)
{
    story[strlen(story)] = 'p';
}

static void note_child(void)
{
    story[strlen(story)] = 'c';
}

static void fork_handlers(void)
{
    int status = 0;

    if (rank > 0)
        pthread_atfork(note_before, note_parent, note_child);
    let_others_run();
    if (fork() == 0)
        _exit(strcmp(story, rank > 0 ? "bc" : "") != 0);
    EXPECT(wait(&status) > 0 && status == 0 && strcmp(story, rank > 0 ? "bp" : "") == 0);
}

static void cut_short(void)
{
    EXPECT(system("timeout 0.2 sleep 1000") != 0);
    EXPECT(MPI_Wtime() < 100);
}

/* This machine is said to be ten times as fast as the hosts. */
static void computing(void)
{
    if (fork() == 0) {
        while (clock() < CLOCKS_PER_SEC / 5)
            continue;
        _exit(0);
    }
    EXPECT(wait(NULL) > 0);
    EXPECT(MPI_Wtime() > 1.5 && MPI_Wtime() < 3);
}

static void *ask_child(void *ends)
{
    usleep(10);
    EXPECT(write(((int *)ends)[1], "?", 1) == 1);
    return NULL;
}

/* As a pool of Python's: the child answers one thread, once another has asked. */
static void asked_by_thread(void)
{
    int questions[2];
    int answers[2];
    char byte = 0;
    pthread_t asker;

    EXPECT(pipe(questions) == 0 && pipe(answers) == 0);
    if (fork() == 0)
        _exit(read(questions[0], &byte, 1) != 1 || write(answers[1], "!", 1) != 1);
    EXPECT(pthread_create(&asker, NULL, ask_child, questions) == 0);
    EXPECT(read(answers[0], &byte, 1) == 1 && byte == '!');
    EXPECT(MPI_Wtime() < 1e-3);
    pthread_join(asker, NULL);
    wait(NULL);
}

static void *try_to_reap(void *child)
{
    bool has_reaped = waitpid(*(pid_t *)child, NULL, 0) > 0;

    EXPECT(has_reaped || errno == ECHILD);
    return has_reaped ? child : NULL;
}

static void reaped_by_either_thread(void)
{
    pid_t child = start_sleeper(20000);
    pthread_t rival;
    void *by_rival = NULL;

    EXPECT(pthread_create(&rival, NULL, try_to_reap, &child) == 0);

    void *by_main = try_to_reap(&child);
    pthread_join(rival, &by_rival);
    EXPECT(!by_main != !by_rival);
}

PLAY_ONE_OF(SCENARIO(reaped_by_either_thread), SCENARIO(asked_by_thread), SCENARIO(commands),
            SCENARIO(commands_are_free), SCENARIO(in_order), SCENARIO(beside),
            SCENARIO(first_to_end), SCENARIO(polled), SCENARIO(killed), SCENARIO(pipes),
            SCENARIO(signals), SCENARIO(reaped_by_handler), SCENARIO(fork_handlers),
            SCENARIO(cut_short), SCENARIO(computing))
