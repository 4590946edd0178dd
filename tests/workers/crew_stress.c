/* crew_stress MEMBERS SEED: offers, withdraws and collects jobs at random. Each must run once. */
#include "workers/crew.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    JOBS = 12,
    TURNS = 20000
};

/* Nothing but the crew orders what the chief and the members do to these fields. */
struct task {
    struct crew_job job;
    unsigned length, runs, runs_wanted;
    unsigned long sum;
    bool is_out;
};

static struct task tasks[JOBS];
static unsigned seed;

static void expect(bool holds, const char *claim)
{
    if (holds)
        return;
    fprintf(stderr, "not true: %s\n", claim);
    exit(EXIT_FAILURE);
}

static void begin(void)
{
}

static void run(struct crew_job *job)
{
    struct task *task = CONTAINER_OF(job, struct task, job);

    task->runs++;
    task->sum = 0;
    for (unsigned i = 1; i <= task->length; i++)
        task->sum += i;
    expect(job->is_running, "a running job says so");
}

static void offer(struct task *task, size_t members)
{
    task->length = (unsigned)rand_r(&seed) % 2000;
    task->job.member = (size_t)rand_r(&seed) % members;
    task->job.is_reserved = rand_r(&seed) % 4 == 0;
    task->runs_wanted++;
    task->is_out = true;
    crew_offer(&task->job);
}

static size_t collect(void)
{
    size_t out_count = 0;

    for (struct crew_job *job; (job = crew_collect());) {
        struct task *task = CONTAINER_OF(job, struct task, job);

        expect(task->is_out && task->runs == task->runs_wanted, "a job runs once");
        expect(task->sum == (unsigned long)task->length * (task->length + 1) / 2, "it has ended");
        task->is_out = false;
    }
    for (size_t i = 0; i < JOBS; i++)
        out_count += tasks[i].is_out;
    return out_count;
}

static void take_turn(size_t members)
{
    struct task *task = &tasks[rand_r(&seed) % JOBS];
    int choice = rand_r(&seed) % 8;

    if (!task->is_out) {
        offer(task, members);
    } else if (choice == 0 && crew_withdraw(&task->job)) {
        task->is_out = false;
        expect(task->runs == --task->runs_wanted, "a withdrawn job has not run");
    } else if (choice == 1 && task->job.is_running) {
        expect(crew_cpu_time(&task->job) > 0, "its member has a clock");
    } else if (choice < 4) {
        crew_help();
    } else if (choice == 4) {
        crew_wait(1e-5);
    } else {
        collect();
    }
}

int main(int argc, char **argv)
{
    static const struct crew_duties duties = {.begin = begin, .run = run, .signal = SIGWINCH};

    expect(argc == 3, "there are two arguments");

    size_t members = strtoul(argv[1], NULL, 10);
    seed = (unsigned)strtoul(argv[2], NULL, 10);
    expect(members > 0 && crew_start(members, &duties) == members, "all members start");
    for (int turn = 0; turn < TURNS; turn++)
        take_turn(members);
    /* A wake-up that is lost would leave this waiting. */
    while (collect() > 0)
        if (!crew_help())
            crew_wait(1);
    return EXIT_SUCCESS;
}
