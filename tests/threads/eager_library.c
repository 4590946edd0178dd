/* Counts the cores and starts threads in its constructor, as OpenBLAS does. */
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

int serve(int value);

long cores_at_start;

static sem_t asked;
static pthread_t server;
static int question;

static void *do_nothing(void *unused)
{
    return unused;
}

static void *answer(void *unused)
{
    while (sem_wait(&asked) != 0)
        continue;
    sleep(1);
    question++;
    return unused;
}

__attribute__((constructor)) static void start(void)
{
    cores_at_start = sysconf(_SC_NPROCESSORS_ONLN);
    sem_init(&asked, 0, 0);
    pthread_create(&server, NULL, do_nothing, NULL);
    pthread_join(server, NULL);
    pthread_create(&server, NULL, answer, NULL);
}

int serve(int value)
{
    question = value;
    sem_post(&asked);
    pthread_join(server, NULL);
    return question;
}
