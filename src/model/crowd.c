#include "model/crowd.h"

static double speed_of_each(const struct crowd *crowd)
{
    return crowd->speed * fmin(1, (double)crowd->servers / crowd->jobs.count);
}

static void count_progress(struct crowd *crowd)
{
    if (crowd->jobs.count == 0)
        crowd->work_given = 0;
    else
        crowd->work_given += (engine_now - crowd->counted_at) * speed_of_each(crowd);
    crowd->counted_at = engine_now;
}

static void end_jobs(struct event *event);

static void plan_next_end(struct crowd *crowd)
{
    event_cancel(&crowd->next_end);
    if (heap_least_key(&crowd->jobs) == INFINITY || crowd->speed == 0)
        return;
    double work_left = heap_least_key(&crowd->jobs) - crowd->work_given;
    event_schedule(&crowd->next_end, engine_now + work_left / speed_of_each(crowd), end_jobs);
}

static void end_jobs(struct event *event)
{
    struct crowd *crowd = CONTAINER_OF(event, struct crowd, next_end);

    count_progress(crowd);
    double reached = fmax(crowd->work_given, heap_least_key(&crowd->jobs));
    while (heap_least_key(&crowd->jobs) <= reached) {
        struct crowd_job *job = CONTAINER_OF(heap_pop(&crowd->jobs), struct crowd_job, in_crowd);
        job->finish(job);
    }
    plan_next_end(crowd);
}

void crowd_join(struct crowd *crowd, struct crowd_job *job, double work,
                void (*finish)(struct crowd_job *job))
{
    *job = (struct crowd_job){.finish = finish};
    count_progress(crowd);
    heap_set(&crowd->jobs, &job->in_crowd, crowd->work_given + work);
    plan_next_end(crowd);
}

void crowd_leave(struct crowd *crowd, struct crowd_job *job)
{
    count_progress(crowd);
    heap_remove(&crowd->jobs, &job->in_crowd);
    plan_next_end(crowd);
}

void crowd_set_speed(struct crowd *crowd, double speed)
{
    count_progress(crowd);
    crowd->speed = speed;
    plan_next_end(crowd);
}
